# @package _global_
# The recipe of `treeshift build`: for any language, with or without tags.
defaults:
  - override /source: pool
  - override /features: clues
  - override /method: pool

size:
  rnn: { hidden: 160, layers: 3 }
encoder:
  dropout: 0.25
decoder:
  dropout: 0.25
batch_words: 1000
optimizer:
  rate: 0.003
  betas: [0.9, 0.95]
  weight_decay: 0.05
  clip: 2.0
trainer:
  max_epochs: 9
