# t5-small, adapted on TED talks and scored on the English-German test set of Vu et al. (2024).
# This is a different condition from the paper's: the model is pretrained, it is adapted on the
# paper's development talks and not on its training set, and its clusters come from rules.
corpora:
  # IWSLT 2017, as Maruf et al. (2019) marked its documents.
  ted-en-de:
    # The last six of the 93 development talks are held out for validation.
    train:
      format: lines
      files: &development
        - url: &ted https://raw.githubusercontent.com/sameenmaruf/selective-attn/b30c31c8b1014f9cb1ec190658fc2369a6fd015c/data/IWSLT2017/
          name: maruf-en-de/IWSLT2017/concatenated_en2de_dev_en.txt
          sha256: ab2299d5f254f12128d49aac47614930ed83965e4c3548709ac428aa0a25e8ce
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_dev_de.txt
          sha256: b22638ac9a98861dbdc81def31472d7d816e64cd7cc06482fb041b69016340b6
      without: &held-out [88, 89, 90, 91, 92, 93]
    valid: {format: lines, files: *development, only: *held-out}
    test:
      format: lines
      files:
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_test_en.txt
          sha256: f8414019291f264368570a60cbc662ea2ac00f07d079624823f6553fa632e3d3
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_test_de.txt
          sha256: 9a6bb0f3f79879a6af26b3012d584853ba0d53700972ccdb799bb92aeb7d6912
    suites:
      pronouns: # ContraPro (Müller et al. 2018); under this name it is a column of table3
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

systems: [pretrained, base-sent, base-doc, trans-coref, trans-coref-rr]
metrics: [bleu, chrf, pronoun-accuracy]

backbone: {name: google-t5/t5-small, tuning: lora, rank: 16}
window: {size: 2, stride: 2, max_tokens: 256}
annotation: {annotator: rules, scope: window}
model: {dropout: 0.1}
# With the paper's loss alone, this short run's head finds no link in the validation set.
coreference: {alpha: 1, hidden: 128, mention_weight: 1}

warm_start: &training
  updates: 240 # about one epoch
  batch_tokens: 1200
  learning_rate: 1e-3
  warmup: 20
  schedule: linear
  label_smoothing: 0
  clip_norm: 1
  validate_every: 80
training:
  <<: *training
  updates: 160 # about a third of an epoch
  batch_tokens: 600
  warmup: 10
# On validation, the one window in ten that is longer did better without its context.
decoding: {beam: 4, mode: prefix, max_tokens: 80}
