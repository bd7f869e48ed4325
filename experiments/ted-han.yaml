# Wong et al. (2020) on real documents: does HAN gain from the next sentence as from the previous?
#
#   anaphor run cataphora-table3 cataphora-table4 cataphora-table6 --experiment ted-han
#
# This is a different condition from the paper's. The model is t5-small, adapted for minutes on
# 8,000 sentences of TED talks, where theirs is trained from scratch on millions of subtitles.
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
    # The cataphora suite is looked for in subtitles, where the paper found most cataphors:
    # OpenSubtitles2016 (http://www.opensubtitles.org/), as Scherrer et al. (2019) held it out.
    held_out:
      format: lines
      files:
        - url: &subtitles https://raw.githubusercontent.com/Helsinki-NLP/doclevel-MT-benchmark/559aab4d5fd4ccffc09167949ab5eb14c25f2637/test/
          name: subtitles-en-de/test/ost.en
          sha256: 3ca1e67ea57ee081fd25331a2b1999cbc096181e14ea018789034acbf418a3cd
        - url: *subtitles
          name: subtitles-en-de/test/ost.de
          sha256: 89bd42748e615b683e337bd974186798fe238d7011011d497a58d8691e015ef5

systems: [base-sent, base-sent-continued, han-next, han-prev]
metrics: [bleu, chrf]

backbone: {name: google-t5/t5-small, tuning: lora, rank: 16}
window: {max_tokens: 128}
annotation: {annotator: rules}
model: {dropout: 0.1}

training: &training
  updates: 80 # about a third of an epoch
  batch_tokens: 1200
  learning_rate: 1e-3
  warmup: 20
  schedule: linear
  label_smoothing: 0
  clip_norm: 1
  validate_every: 80
# HAN and its control continue from Base Sent, on the same batches.
second_stage: {<<: *training, updates: 120, batch_tokens: 800, validate_every: 120}
decoding: {beam: 1} # the paper's
