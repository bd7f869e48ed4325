# Build the results with: anaphor run table3 --experiment $file
# Paths are relative to this file. A key that is left out takes its default.

corpora:
  $corpus: # a name, then the language pair; $sentences training sentences
    train: {files: $train}
    valid: {files: $valid} # for early stopping and for choosing β
    test: {files: $test}

systems: $systems
metrics: [bleu, chrf]

# spacy, mecab, jieba, vncorenlp (needs Java) or pyvi
tokenizers: $tokenizers
subwords:
  merges: $merges
  joint: true # one set of subwords for both languages
  casing: keep # or truecase, lowercase

window:
  size: 4 # sentences: the one to translate, and those before it
  stride: 4 # an epoch trains on every fourth window; 1 trains on all
  max_tokens: 256 # subwords; a longer window loses its farthest sentences
  sentence_aware: true # false gives the paper's windows, which need far longer training

# rules, allennlp and fastcoref read English. For another language use s2e or file, with `path`.
annotation:
  annotator: rules
  scope: window # or document

model: # sized for the corpus
  encoder_layers: $layers
  decoder_layers: $layers
  width: $width
  heads: $heads
  feed_forward: $feed_forward
  dropout: $dropout
  norm: pre
  tie_embeddings: all

coreference:
  alpha: 1 # the weight of the coreference loss
  hidden: $hidden
  keep_gold: true # or a short run's head may learn to link nothing

# Every system, Base Sent too, starts from one sentence model and then gets the same updates.
warm_start: &budget
  updates: $updates
  batch_tokens: $batch_tokens
  learning_rate: $learning_rate
  warmup: $warmup
  schedule: linear
  weight_decay: $weight_decay
  clip_norm: 1
  validate_every: $warmup
training:
  <<: *budget
  updates: $further_updates
  learning_rate: $further_learning_rate
  warmup: $further_warmup

decoding:
  beam: 5 # also the length of the list that is reranked
  mode: prefix # or window, which translates each window anew, as the paper does
