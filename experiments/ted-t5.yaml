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
    # The talks translate few linked pronouns, so WMT's news test sets give more negatives.
    extra_train:
      format: sgml
      files:
        - url: &news https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/
          name: newstest2008-2012/news-test2008-src.en.sgm
          sha256: c63344223807e84e8d74364618c027c75a3ac934c0d595fd85582391281f9d03
        - {url: *news, name: newstest2008-2012/news-test2008-ref.de.sgm, sha256: 77f1f5f9819194bb501745d2cd841d9d60d8605c4014fd5403a5730652f73120}
        - {url: *news, name: newstest2008-2012/newstest2009-src.en.sgm, sha256: 8f73000a3c1c2e4ec599f42f234a5542915798cd3ef07a809654efe969f4ef06}
        - {url: *news, name: newstest2008-2012/newstest2009-ref.de.sgm, sha256: 5eefcbe054b4af7f08fa1cf840f47287f671857208967907cb67541dfe9cafbe}
        - {url: *news, name: newstest2008-2012/newstest2010-src.en.sgm, sha256: 78b1f53cc7993fd677f3876621de3dbb3dd2dcf6eb8e7570da9f0fee5af26dae}
        - {url: *news, name: newstest2008-2012/newstest2010-ref.de.sgm, sha256: 7b11c6e318db76a5e7bc3881af31f5e5dbed310c8f4734406e571b40296c9615}
        - {url: *news, name: newstest2008-2012/newstest2011-src.en.sgm, sha256: bae8068a175d1d13aa8d755d49eb507914827edb8b6efb6a94124491759e2f3d}
        - {url: *news, name: newstest2008-2012/newstest2011-ref.de.sgm, sha256: 1b6d92feb2caf8f30e78ae9cf50428790b9838d33e1bcd7268bcd83a4763424b}
    extra_valid:
      format: sgml
      files:
        - {url: *news, name: newstest2008-2012/newstest2012-src.en.sgm, sha256: 92363b2b06241ab23ee6c11751054054d5837d7ecbbb029ec67aa945fcfb3b75}
        - {url: *news, name: newstest2008-2012/newstest2012-ref.de.sgm, sha256: ca6316af508d2771843f97b39a499934bc0192746a1baf3642ec56e32312035f}
    suites:
      pronouns: # ContraPro (Müller et al. 2018); under this name it is a column of table3
        sample: 3000 # of 12,000, which take a quarter of an hour for each system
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
  - base-doc-negatives
  - trans-enc
  - trans-coref
  - trans-coref-rr
  - trans-coref-aligned
  - trans-coref-aligned-rr
  - trans-coref-aligned-rr+aligned.translator=base-doc-negatives
head_seeds: [1, 2, 3]
metrics: [bleu, chrf, pronoun-accuracy]

backbone: {name: google-t5/t5-small, tuning: lora, rank: 16}
window: {size: 2, stride: 2, max_tokens: 256, sentence_aware: true}
annotation: {annotator: rules, scope: window}
model: {dropout: 0.1}
# With the paper's loss alone, this short run's head finds no link in the validation set.
coreference: {alpha: 1, hidden: 128, keep_gold: true}
negatives: {share: 0.5}
aligned: {translator: base-doc}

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
  validate_every: 160
decoding: {beam: 4, mode: prefix}
