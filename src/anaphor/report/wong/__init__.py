"""The tables and figures of Wong et al. (2020)."""
