"""Ids that no text can spell. Subword ids start after them."""

PAD = 0
EOS = 1  # ends a window, and starts the decoder
SEPARATOR = 2  # ends every sentence of a window but the last
RESERVED = 3
