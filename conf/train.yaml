defaults:
  - _self_
  - source: en
  - target: ja
  - size: small
  - features: tags
  - encoder: rnn
  - decoder: graph
  - lm: h100_l2
  - ga: paper
  - trainer: auto
  - callbacks: none
  - logger: offline
  - method: cursor
  - experiment: null
  - override hydra/help: treeshift
  - override hydra/hydra_logging: console
  - override hydra/job_logging: console

# The keys of a language. conf/language fills some in.
source: &language
  name: null
  treebanks: []
  stand_ins: []
  train: null
  text: null
  dev: null
  test: null
  words: null # a word list
  corrected: null # checked trees
  similarity_range: null
  wals:
    subject: null
    object: null
    oblique: null
    adposition: null
    genitive: null
    adjective: null
    demonstrative: null
    numeral: null
target: *language

targets: [] # several targets in one job, instead of `target`
tuning: null # true scores half of a dev split that is also the text, and learns from the other half alone
ud_rules: true # parse into trees that obey UD's universal rules
tagger: null # a model that tags, for a method that needs tags where the text has none; by default one is trained
seed: 1
batch_words: 1500
label: null # the system's name in reports
output_dir: null
cache_dir: ${oc.env:TREESHIFT_CACHE,${treeshift.cache:}}

data:
  root: ${oc.env:TREESHIFT_DATA,null}
  text_sentences: null # use no more of the tagged text than this
  raw: false # plain text is running text, and not a sentence a line with spaces between the words
  tags: true # false hides the tags of a tagged text

optimizer:
  rate: 0.004
  pretrained_rate: 0.00003
  betas: [0.9, 0.9]
  weight_decay: 0.0
  clip: 5.0
  warmup_epochs: 0.1
  schedule: linear
  batch_words: ${batch_words}
  batch_sentences: null
  min_batches: 30 # an epoch reads a small treebank several times, until it has this many batches

hydra:
  run:
    dir: ${treeshift.folder:${output_dir},outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}}
  sweep:
    dir: ${treeshift.folder:${output_dir},multirun}
    subdir: ${treeshift.job:${hydra.overrides.task}}
  output_subdir: null # the run writes its own config.yaml
  job:
    chdir: false
