"""The Transformer and the coreference head."""
