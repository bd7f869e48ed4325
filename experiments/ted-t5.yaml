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
    # The talks translate few linked pronouns. Mąka et al. (2025) took these from the training set.
    extra_train:
      format: context-files
      files:
        - url: &dense https://raw.githubusercontent.com/Pawel-M/context-mt-attention-analysis/c176756c376d9892994fd032525d0392b7b7fdea/data/ctxpro_iwslt2017ende/ctx3/
          name: ted-pronoun-windows/ctxpro.text.en
          sha256: f61b9369812946deb2907d7c391a04f4085aa405952073de73ffa9ef99513af2
        - url: *dense
          name: ted-pronoun-windows/ctxpro.text.de
          sha256: a1e1f6bd8872ab91595a61df1638f4d4a29f54bf21e8ee41657b88cb828ad0b7
        - url: *dense
          name: ted-pronoun-windows/ctxpro.context.en
          sha256: 6a761705f8ef3099cce7088223c556c708613efbe5d4d56e2c97dff1b7970098
        - url: *dense
          name: ted-pronoun-windows/ctxpro.context.de
          sha256: 018fc9fc1a9e5423ec009fd9296644af48df06a85c297dc4128abefc9c45b1be
      # These come from the validation talks.
      without: [8144, 8145, 8146, 8147, 8148, 8149, 8150, 8151, 8152, 8153, 8154, 8155, 8156]
    suites:
      pronouns: # ContraPro (Müller et al. 2018), cased; under this name it is a column of table3
        sample: 1000 # of 12,000
        files:
          - url: &cased https://raw.githubusercontent.com/Pawel-M/context-mt-attention-analysis/c176756c376d9892994fd032525d0392b7b7fdea/data/ContraPro/ctx1/
            name: contrapro-cased/contrapro.text.en
            sha256: 3aa018e4a2a1d37191d48943bc7bf0a1c75285607f47184b2f138389c73a9960
          - url: *cased
            name: contrapro-cased/contrapro.text.de
            sha256: acc04ab3abdce960bde041d382670279d5143798d307c7cca345373ace8b3e83
          - url: *cased
            name: contrapro-cased/contrapro.context.en
            sha256: 2c29fed79fda14901a465091acbe683b05f972c9c4eddc2a3a517969c93e585d
          - url: *cased
            name: contrapro-cased/contrapro.context.de
            sha256: 7f8e05c2b4b0ad4d8f924e15c8e03f5db7bddb0fd55e8651c70e3b149bbf2858
          - url: https://raw.githubusercontent.com/BennoKrojer/ContraCAT/c8b1f6a266ff9ae7074057cfc2391f91e126fa7c/data/adversarial_ContraPro/
            name: contrapro/sentence_groups.txt
            sha256: b1a24df85ed6fdcba5bc461e1df7ca0fe2bcd0b7cfdcb884112ba4e7482b8c0d

engines:
  t5-small.context: {model: google-t5/t5-small, beam: 1, context: 1}
  base-sent.context: {model: base-sent, context: 1}
  base-sent.reranked:
    model: base-sent
    # Its windows are plain, so that it reads its context from the first update on.
    reranker: base-doc-negatives+window.sentence_aware=false+training.updates=400+training.batch_tokens=1200+training.validate_every=400

systems: &systems
  - pretrained
  - engine.t5-small.context
  - base-sent
  - engine.base-sent.context
  - engine.base-sent.reranked
  - base-doc
  - trans-coref
metrics: [bleu, chrf, pronoun-accuracy, pronoun-choice]

backbone: {name: google-t5/t5-small, tuning: lora, rank: 16}
window: {size: 2, stride: 2, max_tokens: 256, sentence_aware: true}
annotation: {annotator: rules, scope: window}
model: {dropout: 0.1}
coreference: {alpha: 1, hidden: 128}
negatives: {weight: 20, share: 0.8, ordinary: true}

warm_start: &training
  updates: 150 # about two thirds of an epoch
  batch_tokens: 1200
  learning_rate: 1e-3
  warmup: 20
  schedule: linear
  label_smoothing: 0
  clip_norm: 1
  validate_every: 150
training:
  <<: *training
  updates: 160 # about a third of an epoch
  batch_tokens: 600
  warmup: 10
  validate_every: 160
decoding: {beam: 1, mode: prefix}

tables:
  table-gains: &gains
    title: What context adds to each sentence model
    rows: *systems
    baseline:
      engine.t5-small.context: pretrained
      engine.base-sent.context: base-sent
      engine.base-sent.reranked: base-sent
      base-doc: base-sent
      trans-coref: base-sent
  table-changes: {<<: *gains, title: The pronouns that context fixed and broke, changes: true}
