"""Benchmarks and training for a GPU node with no network, and only torch, numpy, safetensors and
tokenizers. `pack` alone runs elsewhere, with all of anaphor. The checks are in tests/gpu."""
