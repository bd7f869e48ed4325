"""Start-to-end coreference on any Hugging Face encoder."""
