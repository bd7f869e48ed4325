# Real English-German dialogues between customers and agents. Table 3 takes under an hour on two
# cores, and `reproduce-all` several.
corpora:
  # BConTrasT (Farajian et al. 2020), CC BY-SA 4.0.
  chat-en-de:
    train:
      format: bcontrast
      files:
        - url: &bcontrast https://raw.githubusercontent.com/Unbabel/BConTrasT/96f33050c704eea1c10da6e8effcfb5495539e74/
          name: bcontrast/train.json
          sha256: 9bfef7e7f7cf4f80dd766ed1396e80e5b3535b71bc8052e0b9adcbf753f40a4d
    valid:
      format: bcontrast
      files:
        - url: *bcontrast
          name: bcontrast/dev.json
          sha256: b4b001dd093b5b1719d83bd2b6ad367bb7ed2c2793feb4ce751c3d1ff4485f72
    test: &test
      format: bcontrast
      files:
        - url: *bcontrast
          name: bcontrast/test1_corpus-with_gold_references.json
          sha256: fc07d22a8fee7172539e8cb3f83bee7eb0ebc949d0d4abae11e0791ff0c2f2a8
    held_out: *test # where Wong et al.'s tables look for cataphors
    suites:
      pronouns: # ContraPro (Müller et al. 2018); under this name, table-context has it too
        files:
          - url: &contrapro https://raw.githubusercontent.com/BennoKrojer/ContraCAT/c8b1f6a266ff9ae7074057cfc2391f91e126fa7c/data/adversarial_ContraPro/
            name: contrapro/en.txt
            sha256: 4368770f957e59bc146fa00bd806fec91baa0358544571d02bebfbe61b8f7b20
          - url: *contrapro
            name: contrapro/de.txt
            sha256: f94f6e30317c1fa1c4fd1183bd7bae71b26a387a1fcb57c7be446eb8ea6d1cf0
          - url: *contrapro
            name: contrapro/sentence_groups.txt
            sha256: b1a24df85ed6fdcba5bc461e1df7ca0fe2bcd0b7cfdcb884112ba4e7482b8c0d

systems:
  - base-sent
  - base-doc
  - hybrid-context
  - g-transformer
  - multi-resolution
  - codonmt
  - trans-c-embedding
  - trans-coref
  - trans-coref-rr
metrics: [bleu, chrf, pronoun-choice]

subwords: {merges: 2750}
window: {size: 4, stride: 4, max_tokens: 256, sentence_aware: true}
annotation: {annotator: rules, scope: window}
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 128
  heads: 4
  feed_forward: 384
  dropout: 0.15
  norm: pre
  tie_embeddings: all
coreference: {alpha: 1, hidden: 64}

warm_start: &training
  updates: 3000
  batch_tokens: 1200
  learning_rate: 4e-3
  warmup: 300
  schedule: linear
  weight_decay: 0.05
  clip_norm: 1
  validate_every: 300
training:
  <<: *training
  updates: 300
  learning_rate: 1e-3
  warmup: 30
decoding: {mode: prefix}
