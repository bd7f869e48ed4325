# A test of Vu et al. (2024) in their own conditions, at a size for two cores: real English-German
# documents, from scratch, and plain windows. Training goes on until validation stops improving,
# which at this size can take more than the paper's 40 epochs.
#
# Written before the runs. All tests are of BLEU on the test set, by document and over the seeds.
# - The conditions hold if Base Doc is below Base Sent, and the head has a MUC F1 of 70 or more.
# - For the claim: Trans+COREF is better than Base Doc, and better than its shuffled control.
# - Against it: the whole interval of Trans+COREF's gain on Base Doc lies below 1, half of what the
#   paper finds. Or it gains, and the control gains as much: then the gain is not from coreference.
# - Anything else decides nothing.
# - That the head should read the translation holds if Trans+COREF is better than Trans+ENC, and
#   that reranking helps, if Trans+COREF+RR is better than Trans+COREF.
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
    test:
      format: bcontrast
      files:
        - url: *bcontrast
          name: bcontrast/test1_corpus-with_gold_references.json
          sha256: fc07d22a8fee7172539e8cb3f83bee7eb0ebc949d0d4abae11e0791ff0c2f2a8

systems: [base-sent, base-doc, trans-enc, trans-coref, trans-coref-rr, trans-coref-shuffled]
metrics: [bleu, chrf]
seeds: [1, 2, 3]
targets:
  figure3: {values: [2, 4]}

subwords: {merges: 2750}
window: {size: 4, stride: 4, max_tokens: 256}
annotation: {annotator: rules, scope: window}
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 64
  heads: 4
  feed_forward: 192
  dropout: 0.05
  norm: pre
  tie_embeddings: all
# α is the best of the paper's Table 6. The head keeps our loss on mentions, which the paper does not
# have: without it, a head of this size had a MUC F1 of 33 on the validation set.
coreference: {alpha: 2, hidden: 64, dropout: 0.1}
training:
  batch_tokens: 1200
  learning_rate: 1e-2
  warmup: 300
  weight_decay: 0.05
  clip_norm: 1
  validate_every: 400
  patience: 2
decoding: {beam: 4, length_penalty: 0.6} # as in `paper`

tables:
  table-criteria:
    title: The tests of the claim
    rows: [base-sent, base-doc, trans-coref, trans-coref-shuffled, trans-enc, trans-coref-rr]
    baseline:
      base-doc: base-sent
      trans-coref: base-doc
      trans-coref-shuffled: trans-coref
      trans-enc: trans-coref
      trans-coref-rr: trans-coref
