"""anaphor's own training loop and beam search, on PyTorch."""
