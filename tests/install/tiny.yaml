# The least that passes through every stage, from tokenizing to reranking and a significance test.
corpora:
  tiny-en-de:
    synthetic: {train: 40, valid: 3, test: 3, held_out: 8, pronouns: 9}
systems: [base-doc, trans-coref-rr]
metrics: [bleu]

subwords: {merges: 400}
annotation: {shards: 1}
model: {encoder_layers: 1, decoder_layers: 1, width: 32, heads: 2, feed_forward: 32, norm: pre}
coreference: {hidden: 8}
warm_start: &budget {updates: 30, batch_tokens: 300, learning_rate: 0.02, warmup: 5}
training: *budget
decoding: {beam: 3, max_length_ratio: 1.5, max_length_extra: 4}
