# @package _global_
method:
  name: cursor_ensemble
  gamma: null # the baseline's weight; by default Equation 5 sets it
ga:
  top_k: 3
