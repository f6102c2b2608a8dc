# @package _global_
# The settings of Liu et al. (2020), whose parsers are those of Ahmad et al. (2019).
# Give features.source_vectors and features.target_vectors, or features=tags, as the paper does for zh and ja.
defaults:
  - override /size: paper
  - override /features: fasttext
  - override /lm: h100_l2
  - override /ga: paper

# `treeshift.pick` gives the value for the chosen encoder. One that is not listed trains like the first.
encoder:
  dropout: ${treeshift.pick:${encoder.name},{rnn:0.33,selfatt:0.2}}
decoder:
  dropout: ${encoder.dropout}
optimizer:
  rate: ${treeshift.pick:${encoder.name},{rnn:0.001,selfatt:0.0001}}
  batch_sentences: ${treeshift.pick:${encoder.name},{rnn:32,selfatt:80}}
  betas: [0.9, 0.9]
  clip: 5.0
  min_batches: 1
  warmup_epochs: 1.0
batch_words: 13000 # batches are counted in sentences; this only keeps very long ones from exhausting memory
trainer:
  max_epochs: 100 # ours, as is the rate's linear decay
ud_rules: false
