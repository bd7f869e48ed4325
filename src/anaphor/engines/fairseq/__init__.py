"""The toolkit of Vu et al. It trains and searches; the model folder is the native engine's."""
