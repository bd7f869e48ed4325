"""Hugging Face encoder-decoders, converted once into our own Transformer and ids."""
