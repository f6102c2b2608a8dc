name: pool
base: null # a folder for what is trained before any target
like: [] # related languages of the pool, such as [de,nl]
english: null # the text in English, line for line
min_coverage: 0.5
pool_letters: null # keep what the pool's letters taught; by default for a language of the pool, or with no encoder
pretraining: # recipes/pooling/pretraining.py explains each key
  encoded_words: 280000
  enciphered_words: 90000
  passage_words: 400
  short_text_one_in: 5
  plain:
    weight: 1.0
    reordered: 0.1
  enciphered:
    weight: 1.5
    reordered: 0.5
  unencoded:
    weight: 0.25
    reordered: 0.5
  ciphers:
    light: 0.25
    light_letters: [2, 6]
    glossed: 0.15
    glossed_words: 100
    names: 0.5
  random_orders:
    sentences: 20
    concentration: 0.3
    unmoved_shares: [0.0, 0.0, 0.5, 0.8]
    scarce_share: 0.3
  withholding:
    tags: 0.2
    word_list: 0.3
    list_sizes: [30, 100, 100, 300, 300, 1000]
    statistics: 0.9
    encoder: 0.6
    letters: 0.3
weighing: # recipes/pooling/encoders.py explains each key
  words: 1500
  temperature: 0.05
  min_weight: 0.15
neighbours: # recipes/pooling/neighbours.py explains each key
  count: 3
  named_weight: 3.0
adaptation: # recipes/pooling/adaptation.py explains each key
  corrected:
    rate: 0.003
    passes: 25
    max_corrected_words: 30000
    min_passes: 5
    neighbour_words: 4000
    parsed_words: 0
    projected_words: 20000
  self_training:
    rate: 0.001
    passes: 6
    max_corrected_words: 8000
    min_passes: 1
    neighbour_words: 4000
    parsed_words: 12000
    projected_words: 0
  rounds: 2
  sure_share: 0.6
  trusted_confidence: 0.5
  reorder: true
  estimation:
    back_off: 5.0
    sharpening: 1.5
  batch_words: 400
  withholding:
    tags: 0.1
    word_list: 0.8
    list_sizes: [300]
    statistics: 0.9
    encoder: 0.7
    letters: 1.0
  tags_if_tagged: 0.8
estimate: # recipes/pooling/estimating.py explains each key
  min_trees: 20
  folds: 3
  enough_words: 800
confidence: # recipes/pooling/confidence.py explains each key
  temperature: 2.0
  slope: 0.47
  intercept: -0.72
  sureness_weight: 1.3
  tagged_log_odds: 1.23
  max_tagged_share: 0.65
  prior_words: 350.0
