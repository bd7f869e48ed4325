backbone:
  name: $backbone # it brings its own subwords and shape
  tuning: lora # trains a few added weights; or full
  rank: 16
model: {dropout: 0.1}
