# The corpora of Vu et al. (2024) and Wong et al. (2020), with the settings of Vu et al.
# It needs a GPU cluster, and `--sdm conda` for AllenNLP and VnCoreNLP.
as_published: true
main_corpora: [voita-en-ru, ted-en-de]
systems: [base-sent, base-doc, trans-c-embedding, trans-coref, trans-coref-rr]
metrics: [bleu, chrf]
heat_maps: {corpus: voita-en-ru}

subwords: {merges: 32000}
window: {size: 4, stride: 1, max_tokens: 1024}
annotation: {annotator: allennlp, scope: window, max_clusters: 20, max_span: 10, shards: 32}
model: {dropout: 0.1, attention_dropout: 0.1, activation_dropout: 0.1} # Transformer-base
coreference: {alpha: 4, hidden: 512, dropout: 0.3, keep_ratio: 0.4}
training:
  epochs: 40
  batch_windows: 32
  updates: 10000000 # the paper limits epochs, not updates,
  batch_tokens: 131072 # and windows in a batch, not tokens
  learning_rate: 7e-5
  warmup: 4000
  validate_every: 5000
  patience: 10 # ours: the paper gives no figure
decoding: {beam: 4, length_penalty: 0.6}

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

  # Vu et al.: the multilingual TED talks of Qi et al. (2018). The address is reported dead: put the
  # archive in the mirror, or list the Parquet copy's files instead (see docs/corpora.md).
  ted-en-es: &qi
    train: &talks
      format: table
      files:
        - url: http://phontron.com/data/ted_talks.tar.gz
          name: ted-multi/ted_talks.tar.gz
          sha256: 03457b9ebc6d60839f1a48c5a03c940266aff78b81fcda4c6d9e2a5a7fb670ae
      members: [all_talks_train.tsv]
    valid: {<<: *talks, members: [all_talks_dev.tsv]}
    test: {<<: *talks, members: [all_talks_test.tsv]}
  ted-en-fr: *qi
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
    settings: &truecased
      subwords: {merges: 30000, casing: truecase}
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
    settings: *truecased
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
    settings:
      subwords: {merges: 30000, casing: lowercase, joint: false}
