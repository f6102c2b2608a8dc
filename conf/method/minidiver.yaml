name: minidiver
source_steps: 100 # Adam's steps toward the source's own order
source_rate: 0.01
steps: 100 # and then toward the target's tag bigrams
rate: 0.01
batch_trees: 500
alpha: 0.2 # the weight of KL(reordered source, target); the reverse divergence has the rest
