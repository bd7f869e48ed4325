# The corpora and settings of Vu et al. (2024) and Wong et al. (2020). Where a paper gives no
# figure, a comment says "ours". It needs a GPU cluster and `--sdm conda`: see docs/cluster.md.
as_published: true
significance: paper # their tests of sentences, in place of ours by document
main_corpora: [voita-en-ru, ted-en-de]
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
metrics: [bleu, tokenized-bleu, bartscore, comet]
metric_models:
  bartscore: facebook/mbart-large-50
  # The published values look like this model's, though the footnote names Unbabel/wmt20-comet-da.
  comet: Unbabel/wmt22-comet-da
  crc: FacebookAI/roberta-base # ours: the authors' ranker cannot be had
heat_maps: {corpus: voita-en-ru}

targets:
  table1: {corpora: [voita-en-ru, ted-en-de]}
  table2:
    corpora: [voita-en-ru, ted-en-de, ted-en-es, ted-en-fr, ted-en-ja, ted-en-ro, ted-en-zh, ted-en-vi]
  table4: {corpora: [ted-en-es, ted-en-fr, ted-en-ja, ted-en-ro, ted-en-zh, ted-en-vi]}
  table5: &voita-only {corpora: [voita-en-ru]}
  table6: {corpora: [voita-en-ru], values: [0.8, 1, 2, 3, 4, 10]}
  table7: &ted-only {corpora: [ted-en-de]}
  table8: {corpora: [voita-en-ru, ted-en-de, ted-en-fr]}
  table9: {corpora: [ted-en-de], values: [0, 0.1, 0.2, 0.3, 0.5]}
  table10: {corpora: [ted-en-vi]}
  table11: *ted-only
  figure3: {corpora: [ted-en-de], values: [2, 3, 4]}
  figure4: &nbest {corpora: [voita-en-ru], values: [5, 10, 20, 50]} # ours
  figure5: *nbest
  figure6: {corpora: [voita-en-ru], values: [200000, 500000, 1000000]}
  cataphora-table1: {corpora: [subtitles-en-de, europarl-en-de, ted-en-de, subtitles-en-pt]}
  cataphora-table2: {corpora: [subtitles-en-de, europarl-en-de, ted-en-de]}
  cataphora-table3: &directions
    corpora: [subtitles-en-de, subtitles-de-en, subtitles-en-pt, subtitles-pt-en]
  cataphora-table4: *directions
  cataphora-table5: &german-subtitles {corpora: [subtitles-en-de]}
  cataphora-table6: *directions
  cataphora-table7: &russian-subtitles {corpora: [subtitles-en-ru]}
  cataphora-table8: *russian-subtitles
  cataphora-table9: *directions
  cataphora-figure1: *german-subtitles
  cataphora-figure2: *german-subtitles
  cataphora-figure3: {corpora: [europarl-en-de, ted-en-de]}
  table-context: *ted-only
  table-context-use: *ted-only

subwords: {merges: 32000}
window: {size: 4, stride: 1, max_tokens: 1024} # the limit is ours
annotation: {annotator: allennlp, scope: window, max_clusters: 20, max_span: 10, shards: 32}
# The decoder's embeddings are tied, as in the authors' release.
model: {dropout: 0.1, attention_dropout: 0.1, activation_dropout: 0.1} # Transformer-base
# The paper gives α for En-Ru (2) and in Figure 3 (4). We take 4 for all TED runs.
# The loss is the paper's alone, so a head can die; training then stops and says what to set.
coreference: {alpha: 4, hidden: 512, dropout: 0.3, keep_ratio: 0.4, mention_weight: 0, keep_gold: false}
training:
  epochs: 40
  batch_windows: 32
  updates: 10000000 # the paper limits epochs, not updates,
  batch_tokens: 131072 # and windows in a batch, not tokens
  learning_rate: 7e-5
  warmup: 4000 # Vaswani et al.'s, which the paper follows; its release has 16000
  validate_every: 5000 # ours
  patience: 10 # ours: the paper gives no figure
decoding: {beam: 4, length_penalty: 0.6} # the release's; Table 3 reranks these four

corpora:
  # Vu et al.: groups of four subtitle sentences (Voita et al. 2019). No checksum is published.
  voita-en-ru:
    train: &voita
      format: groups
      files:
        - url: https://www.dropbox.com/s/5drjpx07541eqst/acl19_good_translation_wrong_in_context.zip?dl=1
          name: voita-en-ru/acl19_good_translation_wrong_in_context.zip
      members: [context_aware/en_train, context_aware/ru_train]
    valid: {<<: *voita, members: [context_aware/en_dev, context_aware/ru_dev]}
    test: {<<: *voita, members: [context_aware/en_test, context_aware/ru_test]}
    suites:
      deixis:
        files:
          - url: &consistency https://raw.githubusercontent.com/lena-voita/good-translation-wrong-in-context/bb59382f6bc6c01e0cb8e58e370a8dff8198107b/consistency_testsets/
            name: voita-consistency/deixis_test.json
            sha256: 006dff885951759513f8d67f45a14df5519450a8dbb81ac4f2a0c91220f0518a
      ellipsis-infl:
        files:
          - url: *consistency
            name: voita-consistency/ellipsis_infl.json
            sha256: 373301d702775d80478127a88f759aad05311d82f808d340110915ce214d94d2
      ellipsis-vp:
        files:
          - url: *consistency
            name: voita-consistency/ellipsis_vp.json
            sha256: 6e740a80f7ab42fc4942a35ff534989f28c71d80068d7231aac03bfe81ad9c2c
      lexical-cohesion:
        files:
          - url: *consistency
            name: voita-consistency/lex_cohesion_test.json
            sha256: 0db3420c92b04e25bb72712ba0324261b61147ea3debaadc126dfcc7f486382d
    expected: {sentences: 1500000, length: 10}
    settings:
      annotation: {max_clusters: 8}
      coreference: {alpha: 2}
      training: {batch_windows: 128}

  # Both papers: IWSLT 2017 TED talks, as Maruf et al. (2019) marked their documents.
  ted-en-de:
    train:
      format: lines
      files:
        - url: &ted https://raw.githubusercontent.com/sameenmaruf/selective-attn/b30c31c8b1014f9cb1ec190658fc2369a6fd015c/data/IWSLT2017/
          name: maruf-en-de/IWSLT2017/concatenated_en2de_train_en.txt
          git_blob: c90aae48de6eebc5c539f8db559428d7ab1d9e23
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_train_de.txt
          git_blob: babfbc271e26b0da1e0c0b92571b8a73ea4375dd
    valid:
      format: lines
      files:
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_dev_en.txt
          sha256: ab2299d5f254f12128d49aac47614930ed83965e4c3548709ac428aa0a25e8ce
        - url: *ted
          name: maruf-en-de/IWSLT2017/concatenated_en2de_dev_de.txt
          sha256: b22638ac9a98861dbdc81def31472d7d816e64cd7cc06482fb041b69016340b6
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
      pronouns: # ContraPro; under this name, table-context has it too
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
    expected: {sentences: 206000}

  # Vu et al.: the multilingual TED talks of Qi et al. (2018). Their own address is dead; this is
  # Hugging Face's Parquet copy. Two of its checksums are not known, and are recorded on first use.
  ted-en-es: &qi
    train:
      format: parquet
      files:
        - url: &talks https://huggingface.co/datasets/neulab/ted_multi/resolve/40018a6c8b5bfcbcdf116370ee1db98a6ff209d9/plain_text/
          name: ted-multi/ted_multi-train-00000-of-00002.parquet
          sha256: 2f9b75e40cc5d888d11f37956e072eacf4878d978eb91ddcd66fdce905f50231
        - {url: *talks, name: ted-multi/ted_multi-train-00001-of-00002.parquet}
    valid:
      format: parquet
      files:
        - {url: *talks, name: ted-multi/ted_multi-validation.parquet}
    test:
      format: parquet
      files:
        - url: *talks
          name: ted-multi/ted_multi-test.parquet
          sha256: d69f8bf5494304cf9186da09e8a1e3a0ee3634171f82f2af05e1693136f53223
    expected: {sentences: 190000}
  ted-en-fr:
    <<: *qi
    suites:
      anaphora:
        files:
          - url: &bawden https://raw.githubusercontent.com/rbawden/discourse-mt-test-sets/13d88cee7cfca92d3d5ae2b471b04c62795baac3/test-sets/
            name: discevalmt/anaphora.json
            sha256: e4d540462b3181a32e3b34b4f63c52b38dca2944f1a5e8905e9681979e03b769
      lexical-choice:
        files:
          - url: *bawden
            name: discevalmt/lexical-choice.json
            sha256: 111dcb231ad9fce78fe83d41278fcc980fe4dab8385f91d96d73d04842b2a7c4
  ted-en-ja: *qi
  ted-en-ro: *qi
  ted-en-zh: *qi
  ted-en-vi: *qi

  # Wong et al., for the analysis of pronouns only: Maruf et al.'s Europarl. The training set is
  # in a shared folder, which Dropbox packs anew for each download, so it has no checksum.
  europarl-en-de:
    train:
      format: lines
      files:
        - url: https://www.dropbox.com/sh/c61nm7lx6cthulv/AABWMce0O9vL0hAdvmQm5dIaa?dl=1
          name: maruf-en-de/training-sets.zip
      members: ["*uroparl*train_en*", "*uroparl*train_de*"]
    valid:
      format: lines
      files:
        - url: &europarl https://raw.githubusercontent.com/sameenmaruf/selective-attn/b30c31c8b1014f9cb1ec190658fc2369a6fd015c/data/Europarl7/
          name: maruf-en-de/Europarl7/concatenated_en2de_dev_en.txt
          sha256: 938fde3fccaace0e221e2520dcb11d9b121ca3740308a4c7940692c96955b011
        - url: *europarl
          name: maruf-en-de/Europarl7/concatenated_en2de_dev_de.txt
          sha256: d75378d8f8482c4276e3c77be8f8c48e5577c064c05481b1a05cff1db5c5b0aa
    test:
      format: lines
      files:
        - url: *europarl
          name: maruf-en-de/Europarl7/concatenated_en2de_test_en.txt
          sha256: a82dd0099a1a786b9af99eeb2444bf0ad935d0a534cd883c5d560980fd07859c
        - url: *europarl
          name: maruf-en-de/Europarl7/concatenated_en2de_test_de.txt
          sha256: 60bd6552032d82bfd0fb9597bad8aec4f6cf333918cb56a5cf215003d983850a

  # Wong et al.: OpenSubtitles2018 (Lison and Tiedemann 2016, http://www.opensubtitles.org/), with
  # their filter and shares. They did not publish their random split, so ours holds other films.
  subtitles-en-de: &subtitles-de
    train: &films-de
      format: opus
      wong_filter: true
      part: train
      files:
        - url: &links https://object.pouta.csc.fi/OPUS-OpenSubtitles/v2018/xml/
          name: opensubtitles-2018/de-en.xml.gz
        - &english
          url: &texts https://object.pouta.csc.fi/OPUS-OpenSubtitles/v2018/raw/
          name: opensubtitles-2018/en.zip
        - {url: *texts, name: opensubtitles-2018/de.zip}
    valid: {<<: *films-de, part: valid}
    test: {<<: *films-de, part: test}
    held_out: {<<: *films-de, part: held-out}
    expected: {sentences: 7500000, length: 10}
    settings: &wong
      subwords: {merges: 30000, casing: truecase}
      model: {encoder_layers: 4, decoder_layers: 4}
      # From here on, the commands and defaults of their code (commit 4bf88fc).
      window: {max_tokens: 80}
      training: &adam
        learning_rate: 1e-4
        schedule: constant
        warmup: 1
        adam_beta2: 0.999
        clip_norm: 5
        epochs: 35
        updates: 100000000
        patience: 15
        validate_every: 7000 # about their 500,000 sentences
        batch_windows: null
        batch_tokens: 750 # their 1,500 count both sides
      second_stage: {<<: *adam, epochs: 25, dropout: 0.2, batch_tokens: 500, accumulate: 5}
      decoding: {beam: 1}
  subtitles-de-en: *subtitles-de

  subtitles-en-pt: &subtitles-pt
    train:
      <<: &films-pt
        format: opus
        wong_filter: true
        files:
          - {url: *links, name: opensubtitles-2018/en-pt.xml.gz}
          - *english
          - {url: *texts, name: opensubtitles-2018/pt.zip}
      part: train
      max_sentences: 8000000
    valid: {<<: *films-pt, part: valid}
    test: {<<: *films-pt, part: test}
    held_out: {<<: *films-pt, part: held-out}
    expected: {sentences: 8000000, length: 10}
    settings: *wong
  subtitles-pt-en: *subtitles-pt

  # Cut to the sizes in their Table 7.
  subtitles-en-ru:
    train: &films-ru
      format: opus
      wong_filter: true
      part: train
      max_sentences: 2000000
      files:
        - {url: *links, name: opensubtitles-2018/en-ru.xml.gz}
        - *english
        - {url: *texts, name: opensubtitles-2018/ru.zip}
    valid: {<<: *films-ru, part: valid, max_sentences: 11000}
    test: {<<: *films-ru, part: test, max_sentences: 10000}
    # The test set of Voita et al. (2018) has no address. Put it beside this file as lines of
    # `previous sentence _eos sentence`; without it, its rows are n/a.
    external: {format: groups, files: [voita-2018/test.en, voita-2018/test.ru]}
    expected: {sentences: 2000000, length: 10}
    settings:
      <<: *wong
      subwords: {merges: 30000, casing: lowercase, joint: false}
