# The paper's grid over N_p, N_g and α, tuned on dev sets alone. See docs/sweeps.md.
name: cursor-search
project: treeshift
program: train.py
method: grid
metric:
  name: dev/uas_mean
  goal: maximize
parameters:
  ga.population:
    values: [5, 10, 20]
  ga.generations:
    values: [5, 10, 20]
  ga.mutation_rate:
    values: [0.5, 0.8, 1.0]
  # To sweep the LM's size too:
  # lm:
  #   values: [h50_l1, h50_l2, h50_l3, h100_l1, h100_l2, h100_l3]
command:
  - ${env}
  - ${interpreter}
  - ${program}
  - method=cursor
  - targets=[sl,cs,ro,zh,ja]
  - tuning=true
  - ${args_no_hyphens}
