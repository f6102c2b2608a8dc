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
