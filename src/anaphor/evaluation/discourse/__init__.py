"""Metrics of what depends on context: register, terms, and the words that MuDA tags."""
