# A synthetic corpus and tiny models. It shows that the machinery works, and says nothing of
# how the systems compare on real text. Minutes on two cores, offline.
corpora:
  demo-en-de: &synthetic
    synthetic: {seed: 1, train: 6000, valid: 40, test: 60, pronouns: 450}
  demo-en-ru: *synthetic
  demo-en-es: *synthetic
  demo-en-fr: *synthetic
  demo-en-ja: *synthetic
  demo-en-ro: *synthetic
  demo-en-zh: *synthetic
  demo-en-vi: *synthetic
  demo-en-pt: *synthetic
main_corpora: [demo-en-de, demo-en-ru]

systems: [base-sent, base-doc, trans-c-embedding, trans-enc, trans-coref, trans-coref-rr]
metrics: [bleu, chrf, pronoun-accuracy]

tokenizers: {vi: pyvi} # the paper's VnCoreNLP needs Java and a download
subwords: {merges: 1500}
annotation: {annotator: rules, scope: window}
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 64
  heads: 4
  feed_forward: 128
  dropout: 0 # the models see too little to overfit
  norm: pre
  tie_embeddings: all
coreference: {alpha: 1, hidden: 32, dropout: 0}

warm_start:
  updates: 400
  batch_tokens: 400
  learning_rate: 1e-2
  warmup: 50
  schedule: linear
  clip_norm: 1
training:
  updates: 1300
  batch_tokens: 600
  learning_rate: 5e-3
  warmup: 100
  schedule: linear
  clip_norm: 1
  validate_every: 325

heat_maps:
  passage:
    - "[Laura](1) bought [a lamp](2) yesterday."
    - "[The shoes](3) are very dirty."
    - "Now [they](3) are in [the garden](4)."
    - "[She](1) wants to clean [it](2)."
