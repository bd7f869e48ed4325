"""What turns documents into translations, one package each; and the model folder."""
