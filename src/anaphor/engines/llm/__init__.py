"""Large language models, which are asked to translate: on this machine, or on a server."""
