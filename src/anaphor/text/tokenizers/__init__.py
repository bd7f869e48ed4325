"""Tokenizers. Each finds the words of a line and leaves the line itself as it is."""
