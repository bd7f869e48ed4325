# Types of pronoun and resolution windows in real text (Wong et al. 2020, section 3). Nothing is
# trained:  anaphor run cataphora-table2 cataphora-figure1 cataphora-figure3 --experiment pronouns
#
# These targets read the validation and test sets. Every corpus must name a training set, so the
# validation set stands in for it: do not train on this experiment.
annotation: {annotator: rules}
targets:
  cataphora-figure1: {corpora: [subtitles-en-de]}
  cataphora-figure3: {corpora: [europarl-en-de, ted-en-de]}

corpora:
  # OpenSubtitles2016 (http://www.opensubtitles.org/), as Scherrer et al. (2019) held it out. Their
  # test set marks no documents, so their validation set is both splits, and is counted once.
  subtitles-en-de:
    valid: &films
      format: lines
      files:
        - url: &subtitles https://raw.githubusercontent.com/Helsinki-NLP/doclevel-MT-benchmark/559aab4d5fd4ccffc09167949ab5eb14c25f2637/dev/
          name: subtitles-en-de/dev/ost-small.tok.en
          sha256: c2c1b6fdcbc2bb23a9831aae9812481806b65a20e5cd63ff8c5445d8a6c2d217
        - url: *subtitles
          name: subtitles-en-de/dev/ost-small.tok.de
          sha256: 12e3ae4369855f5ac83d8095fdedc77aea4c857ed98a46fcb40618416b1e33f6
    test: *films
    train: *films

  # Europarl v7 and IWSLT 2017 TED talks, as Maruf et al. (2019) marked their documents.
  europarl-en-de:
    valid: &debates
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
    train: *debates

  ted-en-de:
    valid: &talks
      format: lines
      files:
        - url: &ted https://raw.githubusercontent.com/sameenmaruf/selective-attn/b30c31c8b1014f9cb1ec190658fc2369a6fd015c/data/IWSLT2017/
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
    train: *talks
