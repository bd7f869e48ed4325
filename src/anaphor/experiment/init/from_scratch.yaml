subwords:
  merges: $vocabulary
  joint: true # one set of subwords for both languages
  casing: keep # or truecase, lowercase

model: # sized for the corpus
  encoder_layers: $layers
  decoder_layers: $layers
  width: $width
  heads: $heads
  feed_forward: $feed_forward
  dropout: $dropout
  norm: pre
  tie_embeddings: all
