"""The tables and figures of Vu et al. (2024)."""
