# @package _global_
method:
  name: cursor_ensemble
  gamma: null # the baseline's weight; by default Equation 5 sets it
  max_gamma: 0.5 # what Equation 5 gives the most similar target
ga:
  top_k: 3
