# In the experiment `ted-t5`, the best use of context was Base Sent's model with one sentence of it:
#   anaphor translate --model results/*/models/$corpus/base-sent --context 1
backbone:
  name: $backbone # it brings its own subwords and shape
  tuning: lora # trains a few added weights; or full
  rank: 16
model: {dropout: 0.1}
