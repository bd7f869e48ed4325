"""Beam search, N-best lists and reranking."""
