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
  dropout: 0.1
  norm: pre
  tie_embeddings: all

coreference:
  alpha: 1 # the weight of the coreference loss
  hidden: $width

# Every system, Base Sent too, starts from one sentence model and then gets the same updates.
warm_start: &budget
  updates: $updates
  batch_tokens: $batch_tokens
  learning_rate: $learning_rate
  warmup: $warmup
  schedule: linear
  clip_norm: 1
  validate_every: $warmup
training: *budget

decoding:
  beam: 5 # also the length of the list that is reranked
