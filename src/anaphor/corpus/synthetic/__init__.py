"""A synthetic corpus, generated from a seed, in which translation needs the context."""
