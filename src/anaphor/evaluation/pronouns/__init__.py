"""The pronoun metrics of Wong et al. (2020)."""
