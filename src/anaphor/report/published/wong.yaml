# Transcribed from a text copy of the paper, in the form that vu.yaml describes.
authors: Wong et al. (2020)
title: Contextual Neural Machine Translation Improves Translation of Cataphoric Pronouns
tables:
  cataphora-table1:
    columns: &sizes
      Training sentences: {split: train, metric: sentences}
      Validation sentences: {split: valid, metric: sentences}
      Test sentences: {split: test, metric: sentences}
      Training document length: {split: train, metric: document-length}
      Validation document length: {split: valid, metric: document-length}
      Test document length: {split: test, metric: document-length}
    rows:
      Subtitles En-De: [{corpus: subtitles-en-de}, 9.39M, 9K, 14.1K, 565.8, 582.2, 591.0]
      Europarl En-De: [{corpus: europarl-en-de}, 1.67M, 3.6K, 5.1K, 14.1, 15.0, 14.1]
      TED En-De: [{corpus: ted-en-de}, 0.21M, 9K, 2.3K, 120.9, 96.4, 98.7]
      Subtitles En-Pt: [{corpus: subtitles-en-pt}, 15.2M, 16.1K, 23.6K, 580.4, 620.6, 605.3]
    caveats:
      - &split The authors' random split of the subtitles is not published, so ours holds other films.
      - The paper counts the subtitles' training sentences before it holds a fifth out and cuts En-Pt
        to 8M. We count what is trained on.

  cataphora-table2:
    columns:
      Subtitles: {corpus: subtitles-en-de}
      Europarl: {corpus: europarl-en-de}
      TED: {corpus: ted-en-de}
    rows:
      Intrasentential: [{metric: intrasentential}, 30.1, 75.6, 64.1]
      Anaphoric: [{metric: anaphoric}, 54.3, 19.6, 28.5]
      Cataphoric: [{metric: cataphoric}, 15.6, 4.7, 7.4]
    caveats:
      - The paper's clusters are NeuralCoref's. These shares depend on the annotator.

  cataphora-table3:
    columns:
      Baseline: {system: base-sent, metric: tokenized-bleu}
      HAN (k = +1): {system: han-next, metric: tokenized-bleu}
      HAN (k = −1): {system: han-prev, metric: tokenized-bleu}
    rows:
      En-De: [{corpus: subtitles-en-de}, 31.87, 32.53, 32.48]
      De-En: [{corpus: subtitles-de-en}, 35.92, 36.64, 36.32]
      En-Pt: [{corpus: subtitles-en-pt}, 35.45, 36.04, 36.21]
      Pt-En: [{corpus: subtitles-pt-en}, 39.34, 39.96, 39.69]
    caveats:
      - The paper's BLEU is on tokenised, truecased text.
      - The text copy that we transcribed has a second, garbled English-German row. We left it out.
      - *split

  cataphora-table4:
    columns:
      APT: {metric: apt}
      Precision: {metric: pronoun-precision}
      Recall: {metric: pronoun-recall}
      F1: {metric: pronoun-f1}
      CRC: {metric: crc}
    rows:
      En-De Baseline: [{corpus: subtitles-en-de, system: base-sent}, 60.8, 47.4, 54.3, 50.7, "-"]
      En-De HAN (k = +1): [{corpus: subtitles-en-de, system: han-next}, 61.4, 48.3, 54.3, 51.1, "-"]
      En-De HAN (k = −1): [{corpus: subtitles-en-de, system: han-prev}, 62.0, 48.0, 54.6, 51.1, "-"]
      De-En Baseline: [{corpus: subtitles-de-en, system: base-sent}, 77.9, 56.9, 50.4, 53.4, 50.4]
      De-En HAN (k = +1): [{corpus: subtitles-de-en, system: han-next}, 78.3, 57.9, 50.6, 54.0, 50.9]
      De-En HAN (k = −1): [{corpus: subtitles-de-en, system: han-prev}, 78.3, 58.0, 50.5, 54.0, 51.0]
      En-Pt Baseline: [{corpus: subtitles-en-pt, system: base-sent}, 46.4, 54.8, 56.0, 55.4, "-"]
      En-Pt HAN (k = +1): [{corpus: subtitles-en-pt, system: han-next}, 47.0, 55.8, 55.2, 55.5, "-"]
      En-Pt HAN (k = −1): [{corpus: subtitles-en-pt, system: han-prev}, 47.3, 56.0, 55.4, 55.7, "-"]
      Pt-En Baseline: [{corpus: subtitles-pt-en, system: base-sent}, 64.3, 54.9, 51.1, 53.0, 50.2]
      Pt-En HAN (k = +1): [{corpus: subtitles-pt-en, system: han-next}, 64.6, 55.7, 51.5, 53.5, 50.9]
      Pt-En HAN (k = −1): [{corpus: subtitles-pt-en, system: han-prev}, 64.3, 55.6, 51.2, 53.4, 51.6]
    caveats:
      - The weights of the paper's CRC ranker cannot be had. Ours is a re-implementation, and its
        values are on a scale of their own.
      - *split

  cataphora-table5:
    columns:
      En-De BLEU: {corpus: subtitles-en-de, metric: tokenized-bleu}
      APT: {corpus: subtitles-en-de, metric: apt}
      F1: {corpus: subtitles-en-de, metric: pronoun-f1}
    rows:
      Baseline: [{system: base-sent}, 31.87, 61.6, 49.1]
      HAN (k = ∅): [{system: han-both, setting: none}, 32.30, "-", 49.1]
      HAN (k = +1, +2): [{system: han-both, setting: "1,2"}, 32.56, 62.0, 49.8]
      HAN (k = −2, −1): [{system: han-both, setting: "-2,-1"}, 32.47, "-", 49.8]
      HAN (k = −2, −1, +1, +2): [{system: han-both, setting: "-2,-1,1,2"}, 32.59, 62.0, 49.9]
    caveats:
      - Two APT values are missing from the text copy that we transcribed.
      - The paper's baseline has the same BLEU here as in its Table 3, but another APT and F1 than in
        its Table 4 (60.8 and 50.7).

  cataphora-table6:
    columns:
      Cataphora: {metric: tokenized-bleu}
      DET: {metric: tokenized-bleu, subset: DET}
      PROPN: {metric: tokenized-bleu, subset: PROPN}
      NOUN: {metric: tokenized-bleu, subset: NOUN}
    rows:
      En-De Baseline: [{corpus: subtitles-en-de, system: base-sent}, 32.33, 32.14, 33.02, 32.93]
      En-De HAN (k = +1): [{corpus: subtitles-en-de, system: han-next}, 32.93, 32.68, 33.98, 33.76]
      De-En Baseline: [{corpus: subtitles-de-en, system: base-sent}, 36.91, 36.35, 38.81, 38.84]
      De-En HAN (k = +1): [{corpus: subtitles-de-en, system: han-next}, 37.68, 37.19, 39.51, 39.45]
      En-Pt Baseline: [{corpus: subtitles-en-pt, system: base-sent}, 36.29, 35.91, 37.91, 37.60]
      En-Pt HAN (k = +1): [{corpus: subtitles-en-pt, system: han-next}, 37.08, 36.70, 38.49, 38.19]
      Pt-En Baseline: [{corpus: subtitles-pt-en, system: base-sent}, 40.74, "-", "-", "-"]
    caveats:
      - The Portuguese-English rows are missing from the text copy that we transcribed. The one value
        here is from the paper's Table 9.
      - &suite Our suite is rebuilt with another annotator, so it holds other sentences.
      - The paper's DET has postcedents after a possessive. Ours also has those after an article or a
        demonstrative.

  cataphora-table7:
    columns: *sizes
    rows:
      Wong et al.: [{corpus: subtitles-en-ru}, 2M, 11K, 10K, 606.3, 620.6, 631.6]
      Voita et al. (2018): [{corpus: voita-2018-en-ru, subset: as released}, 2M, 10K, 10K, "-", "-", "-"]
      Their test set, less overlap: [{corpus: subtitles-en-ru, split: external}, "-", "-", 7.3K, "-", "-", "-"]
    caveats:
      - *split

  cataphora-table8:
    columns:
      Baseline: {system: base-sent, metric: tokenized-bleu}
      HAN (k = +1): {system: han-next, metric: tokenized-bleu}
      HAN (k = −1): {system: han-prev, metric: tokenized-bleu}
    rows:
      En-Ru, own test set: [{corpus: subtitles-en-ru, split: test}, 23.35, 24.25, 24.18]
      En-Ru, Voita et al.'s: [{corpus: subtitles-en-ru, split: external}, 27.15, "-", 28.23]
    caveats:
      - The paper's BLEU is on tokenised, lowercased text.
      - *split

  cataphora-table9:
    columns:
      Baseline: {system: base-sent, metric: tokenized-bleu}
      HAN (k = −1): {system: han-prev, metric: tokenized-bleu}
    rows:
      En-De: [{corpus: subtitles-en-de}, 32.33, 32.94]
      De-En: [{corpus: subtitles-de-en}, 36.91, 37.23]
      En-Pt: [{corpus: subtitles-en-pt}, 36.29, 37.24]
      Pt-En: [{corpus: subtitles-pt-en}, 40.74, 41.25]
    caveats:
      - *suite
