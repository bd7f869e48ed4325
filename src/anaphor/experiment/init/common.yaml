# Build the results with: anaphor run table3 report-built --experiment $file
# `reproduce-all` builds every table and figure, and trains about eight times as many models.
# Paths are relative to this file. A key that is left out takes its default.

corpora:
  $corpus: # a name, then the language pair; $sentences training sentences
    train: $train
    valid: $valid # for early stopping and for choosing β
    test: &test $test
    held_out: *test # where Wong et al.'s tables look for cataphors

systems: $systems
metrics: $metrics

# spacy, mecab, jieba, vncorenlp (needs Java) or pyvi
tokenizers: $tokenizers

window:
  size: $window # sentences: the one to translate, and those before it
  stride: $window # an epoch trains on one window in so many; 1 trains on all
  max_tokens: 256 # subwords; a longer window loses its farthest sentences
  sentence_aware: true # false gives the paper's windows, which need far longer training

# rules, allennlp and fastcoref read English. For another language use s2e or file, with `path`.
annotation:
  annotator: rules
  scope: window # or document

coreference:
  alpha: 1 # the weight of the coreference loss
  hidden: $hidden

# Every system, Base Sent too, starts from one sentence model and then gets the same updates.
warm_start: &budget
  updates: $updates
  batch_tokens: $batch_tokens
  learning_rate: $learning_rate
  warmup: $warmup
  schedule: linear
  label_smoothing: $label_smoothing
  weight_decay: $weight_decay
  clip_norm: 1
  validate_every: $validate_every
training:
  <<: *budget
  updates: $further_updates
  learning_rate: $further_learning_rate
  warmup: $further_warmup

decoding:
  beam: 5 # also the length of the list that is reranked
  mode: prefix # or window, which translates each window anew, as the paper does

