# A synthetic corpus and tiny models. It shows that the machinery works, and says nothing of
# how the systems compare on real text. Minutes on two cores, offline.
corpora:
  demo-en-de: &synthetic
    synthetic: {seed: 1, train: 6000, valid: 40, test: 60, pronouns: 450}
  demo-en-ru: *synthetic
main_corpora: [demo-en-de, demo-en-ru]

systems: [base-sent, base-doc, trans-c-embedding, trans-enc, trans-coref, trans-coref-rr]
metrics: [bleu, chrf, pronoun-accuracy]

subwords: {merges: 1500}
window: {size: 4, stride: 1}
annotation: {annotator: rules, scope: window, max_span: 4}
model:
  {encoder_layers: 2, decoder_layers: 2, width: 64, heads: 4, feed_forward: 128, dropout: 0,
   norm: pre, tie_embeddings: all}
coreference: {alpha: 1, hidden: 32, dropout: 0}
training:
  {updates: 1500, batch_tokens: 600, learning_rate: 5e-3, warmup: 100, schedule: linear,
   clip_norm: 1, validate_every: 250}
decoding: {beam: 5}

heat_maps:
  passage:
    - "[Laura](1) bought [a lamp](2) yesterday."
    - "[The shoes](3) are very dirty."
    - "Now [they](3) are in [the garden](4)."
    - "[She](1) wants to clean [it](2)."
