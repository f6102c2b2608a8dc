# @package _global_
# The most accurate recipe, chosen on the dev sets of sl, cs, ro, zh and ja.
defaults:
  - override /size: medium
  - override /features: pretrained
  - override /method: grammar

features:
  layers: [6, 7, 8]
  projection: 320
optimizer:
  rate: 0.0025
  weight_decay: 0.05
trainer:
  max_epochs: 16
