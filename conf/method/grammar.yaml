name: grammar
many_orders: true # start from a parser trained on random word orders, not from the baseline
search: true
adapt: true
self_training: 2 # rounds
thin: true # drop function words that the target lacks
tags_parser: null # average a lexical parser with one on tags; by default, with frozen vectors and decoder=graph
penalty: 0.4 # on the distance from the search's starting grammar
grammar: null # a file like the grammar.yaml of a run
known: {} # such as +method.known.obj=before

adapting_trees: 5000
self_training_trees: 3000
parse_weight: 2.0 # how often an epoch of self-training reads each parse
fine_tuning_rate: 0.4 # times optimizer.rate, in adapting and self-training
random_orders:
  sentences: 20 # that share one random language
  concentration: 0.3 # of the beta distribution that gives each relation its probability
  unmoved_shares: [0.0, 0.0, 0.5, 0.8] # each language draws the share of words that keep their side
  scarce_share: 0.3 # the probability that a sentence loses words of a function tag
coordinate_ascent:
  trees: 4000
  values: [0.0, 0.15, 0.5, 0.85, 1.0]
  rounds: 3
  min_share: 0.0005 # a rarer class keeps its starting value
  prior_count: 5.0 # this and the next smooth the trigrams
  lower_order_weight: 0.2
  starts: null # such as [{obj:0,case:1},{obj:1}]; by default four common orders
estimation:
  back_off: 5.0
  sharpening: 1.5
ensemble:
  familiarity_range: [0.3, 0.8] # over which the lexical parser's share rises
  max_lexical_share: 0.6667
  tags_label_factor: 0.5 # tags say less about relations than about heads
  ridge: 1000.0
  words: 30000
