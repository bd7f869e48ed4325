"""Machine translation that reads beyond the sentence."""
