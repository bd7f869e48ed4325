# Transcribed from a text copy of the paper. A row is its key, then a value for each column; "-" is
# a cell without one. A corpus is named as in experiments/paper.yaml.
authors: Vu et al. (2024)
title: Context-Aware Machine Translation with Source Coreference Explanation
tables:
  table1:
    columns:
      Clusters: {metric: clusters}
      Samples: {metric: samples}
    rows:
      En-Ru train: [{corpus: voita-en-ru, split: train}, 3.1, 1.5M]
      En-Ru valid: [{corpus: voita-en-ru, split: valid}, 3.0, 10k]
      En-Ru test: [{corpus: voita-en-ru, split: test}, 2.9, 10k]
      En-De train: [{corpus: ted-en-de, split: train}, 4.4, 206k]
      En-De valid: [{corpus: ted-en-de, split: valid}, 4.4, 8k]
      En-De test: [{corpus: ted-en-de, split: test}, 4.4, 2k]

  table2:
    caveats:
      - This is the paper's own table. Nothing in it is measured.

  table3:
    columns:
      En-Ru BLEU: {corpus: voita-en-ru, metric: bleu}
      En-Ru BARTScore: {corpus: voita-en-ru, metric: bartscore}
      En-Ru COMET: {corpus: voita-en-ru, metric: comet}
      En-De BLEU: {corpus: ted-en-de, metric: bleu}
      En-De BARTScore: {corpus: ted-en-de, metric: bartscore}
      En-De COMET: {corpus: ted-en-de, metric: comet}
    rows:
      Base Sent: [{system: base-sent}, 29.46, -9.695, 82.87, 22.76, -6.178, 68.06]
      Base Doc: [{system: base-doc}, 29.91, -9.551, 83.40, 21.54, -6.200, 66.91]
      Hybrid Context: [{system: hybrid-context}, 29.96, -9.590, 83.45, 22.05, -6.236, 66.97]
      G-Transformer: [{system: g-transformer}, 30.15, -9.691, 83.13, 22.61, -6.090, 68.36]
      MultiResolution: [{system: multi-resolution}, 29.85, -9.763, 81.76, 22.09, -6.099, 67.99]
      CoDoNMT: [{system: codonmt}, 29.92, -9.552, 83.03, 22.55, -6.197, 67.93]
      Trans+C-Embedding: [{system: trans-c-embedding}, 30.13, -9.522, 83.43, 22.54, -6.092, 68.80]
      Trans+COREF: [{system: trans-coref}, 30.39, -9.501, 83.56, 23.57, -6.088, 69.17]
      Trans+COREF+RR: [{system: trans-coref-rr}, 30.43, -9.500, 83.56, 23.60, -6.086, 69.21]
    caveats_by_metric:
      bartscore: A BARTScore near −9.5 is little better than a uniform guess over mBART's vocabulary, so the
        paper probably left the language codes unset. We set them, and the scales may differ.
      comet: The paper names wmt20-comet-da, but its COMET values are on the scale of wmt22-comet-da.
    caveats:
      - Its text puts Trans+COREF 1.14 BLEU above G-Transformer on En-De; its table gives 0.96.

  table4:
    columns:
      Es: {corpus: ted-en-es, metric: bleu}
      Fr: {corpus: ted-en-fr, metric: bleu}
      Ja: {corpus: ted-en-ja, metric: bleu}
      Ro: {corpus: ted-en-ro, metric: bleu}
      Zh: {corpus: ted-en-zh, metric: bleu}
      Vi: {corpus: ted-en-vi, metric: bleu}
    rows:
      Base Sent: [{system: base-sent}, 37.23, 37.75, 12.11, 24.35, 12.38, 31.74]
      Base Doc: [{system: base-doc}, 36.22, 36.89, 10.13, 23.27, 11.66, 31.22]
      G-Transformer: [{system: g-transformer}, 36.46, 37.88, 12.27, 24.63, 12.07, 32.69]
      Trans+COREF: [{system: trans-coref}, 38.13, 39.01, 12.93, 25.56, 13.18, 33.51]
    caveats:
      - Qi et al. publish their text tokenised, with escapes such as &apos;. It is annotated and
        scored as it stands, and the paper does not say whether its authors did the same.

  table5:
    caveats:
      - The paper shows one English-Russian example, “meet my team”, which only its own systems
        translate as the reference does. It has no values to set beside ours.

  table6:
    columns:
      En-Ru BLEU: {corpus: voita-en-ru, metric: bleu}
    rows:
      Base Sent: [{system: base-sent}, 29.46]
      Base Doc: [{system: base-doc}, 29.91]
      Trans+COREF, α = 0.8: [{system: trans-coref, setting: 0.8}, 30.36]
      Trans+COREF, α = 1: [{system: trans-coref, setting: 1}, 30.31]
      Trans+COREF, α = 2: [{system: trans-coref, setting: 2}, 30.39]
      Trans+COREF, α = 3: [{system: trans-coref, setting: 3}, 30.27]
      Trans+COREF, α = 4: [{system: trans-coref, setting: 4}, 30.15]
      Trans+COREF, α = 10: [{system: trans-coref, setting: 10}, 30.00]

  table7:
    columns:
      En-De BLEU: {corpus: ted-en-de, metric: bleu}
      MUC precision: {corpus: ted-en-de, metric: muc-precision}
      MUC recall: {corpus: ted-en-de, metric: muc-recall}
      MUC F1: {corpus: ted-en-de, metric: muc-f1}
    rows:
      Trans+ENC: [{system: trans-enc}, 22.98, 85.02, 75.69, 80.08]
      Trans+COREF: [{system: trans-coref}, 23.57, 82.63, 78.31, 80.41]
    caveats:
      - The paper's caption says validation set, but its BLEU for Trans+COREF is that of Table 3.

  table8:
    columns:
      Deixis: {corpus: voita-en-ru, split: suite-deixis}
      Ellipsis (inflection): {corpus: voita-en-ru, split: suite-ellipsis-infl}
      Ellipsis (verb phrase): {corpus: voita-en-ru, split: suite-ellipsis-vp}
      Lexical cohesion: {corpus: voita-en-ru, split: suite-lexical-cohesion}
    rows:
      Base Doc: [{system: base-doc}, 83.32, 70.20, 62.20, 46.0]
      Trans+COREF: [{system: trans-coref}, 85.64, 71.20, 65.2, 46.4]
    caveats:
      - Both published values for lexical cohesion are at the level of chance, which is 45.9.

  table9:
    columns:
      En-De BLEU: {corpus: ted-en-de, metric: bleu, system: trans-coref}
      With reranking: {corpus: ted-en-de, metric: bleu, system: trans-coref-rr}
    rows:
      Base Doc: [{system: base-doc}, 21.54, "-"]
      0% pruned: [{setting: 0}, 23.57, 23.60]
      10% pruned: [{setting: 0.1}, 23.43, 23.44]
      20% pruned: [{setting: 0.2}, 23.40, 23.41]
      30% pruned: [{setting: 0.3}, 23.29, 23.29]
      50% pruned: [{setting: 0.5}, 22.86, 22.86]

  table10:
    columns:
      Accuracy on 173 sentences: {corpus: ted-en-vi, metric: we-accuracy}
    rows:
      Base Doc: [{system: base-doc}, 12.71]
      G-Transformer: [{system: g-transformer}, 14.45]
      Trans+COREF: [{system: trans-coref}, 18.50]

  table11:
    columns:
      Parameters: {corpus: ted-en-de, metric: parameters}
      Seconds an epoch: {corpus: ted-en-de, metric: epoch-seconds}
      En-De BLEU: {corpus: ted-en-de, metric: bleu}
    rows:
      Base Doc: [{system: base-doc}, 92.03M, 407, 21.54]
      MultiResolution: [{system: multi-resolution}, 92.03M, 610, 22.09]
      G-Transformer: [{system: g-transformer}, 101.48M, 566, 22.61]
      Hybrid Context: [{system: hybrid-context}, 65.78M, "1,776", 22.05]
      CoDoNMT: [{system: codonmt}, 92.03M, 638, 22.55]
      Trans+COREF: [{system: trans-coref}, 98.59M, 503, 23.57]
    caveats:
      - Only the differences in parameters carry over. The totals depend on the vocabularies and on
        which embeddings are tied, and the paper gives neither; with its released settings ours is
        near 77M.
      - The paper's times are from one NVIDIA RTX A6000, and each baseline ran in its own authors'
        code. Only their order can carry over to other hardware.
