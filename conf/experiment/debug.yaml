# @package _global_
# Every stage, in seconds: for trying a config or a code change.
defaults:
  - override /ga: fast
  - override /lm: h50_l1

trainer:
  max_epochs: 1
lm:
  max_epochs: 2
optimizer:
  min_batches: 1
