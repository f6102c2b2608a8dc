name: minidiver
source_steps: 100 # Adam's steps toward the source's own order
source_rate: 0.01
steps: 100 # and then toward the target's tag bigrams
rate: 0.01
batch_trees: 500
alpha: 0.2 # the weight of KL(reordered source, target); the reverse divergence has the rest
max_items: 5 # a tree is trained on if no head has more items: itself and its dependents
max_words: 200
smoothing: 0.1
own_share: 0.2 # of the mixture that the target's bigrams are compared with
