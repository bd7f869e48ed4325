# A synthetic corpus and tiny models. It shows that the machinery works, and says nothing of
# how the systems compare on real text. It runs offline on two cores.
corpora:
  demo-en-de:
    synthetic: &large {seed: 1, train: 6000, valid: 40, test: 60, held_out: 150, pronouns: 450}
  # The others train for less, or the tables' hundred models would take hours. On one corpus, all
  # systems still get the same updates.
  demo-en-ru:
    synthetic: {<<: *large, train: 3000}
    settings: {training: {updates: 700, validate_every: 175}}
  demo-en-es: &small
    synthetic: {<<: *large, train: 1000, valid: 20, test: 40}
    settings: {training: {updates: 200, warmup: 40, validate_every: 100}}
  demo-en-fr: *small
  demo-en-ja: *small
  demo-en-ro: *small
  demo-en-zh: *small
  demo-en-vi: *small
  demo-en-pt: *small
  demo-de-en: *small
  demo-pt-en: *small
main_corpora: [demo-en-de, demo-en-ru]

systems:
  - base-sent
  - base-doc
  - hybrid-context
  - g-transformer
  - multi-resolution
  - codonmt
  - trans-c-embedding
  - trans-enc
  - trans-coref
  - trans-coref-rr
metrics: [bleu, chrf, pronoun-accuracy]
metric_models: {crc: null} # its encoder is a download

# Each target takes the languages that it has in its paper.
targets:
  table4: {corpora: [demo-en-es, demo-en-fr, demo-en-ja, demo-en-ro, demo-en-zh, demo-en-vi]}
  table5: &russian {corpora: [demo-en-ru]}
  table6: *russian
  table7: &german {corpora: [demo-en-de]}
  table9: *german
  table11: *german
  figure3: *german
  figure4: *russian
  figure5: *russian
  figure6: *russian
  cataphora-table1: {corpora: [demo-en-de, demo-en-pt]}
  cataphora-table2: *german
  cataphora-table3: &directions {corpora: [demo-en-de, demo-de-en, demo-en-pt, demo-pt-en]}
  cataphora-table4: *directions
  cataphora-table5: *german
  cataphora-table6: *directions
  cataphora-table7: *russian
  cataphora-table8: *russian
  cataphora-table9: *directions
  cataphora-figure1: *german
  cataphora-figure2: *german
  cataphora-figure3: *russian
  table-context: *german
  table-context-use: *german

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
coreference: {alpha: 1, hidden: 32, dropout: 0, frozen_updates: 150}

warm_start:
  updates: 400
  batch_tokens: 400
  learning_rate: 1e-2
  warmup: 50
  schedule: linear
  clip_norm: 1
training: &training
  updates: 1300
  batch_tokens: 600
  learning_rate: 5e-3
  warmup: 100
  schedule: linear
  clip_norm: 1
  validate_every: 325
second_stage: {<<: *training, updates: 200, warmup: 40, validate_every: 100}

heat_maps:
  passage:
    - "[Laura](1) bought [a lamp](2) yesterday."
    - "[The shoes](3) are very dirty."
    - "Now [they](3) are in [the garden](4)."
    - "[She](1) wants to clean [it](2)."
