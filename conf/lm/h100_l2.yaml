hidden: 100
layers: 2
tag_size: 50
dropout: 0.2
rate: 0.01
batch_words: 1000
max_epochs: 40
patience: 3
clip: 5.0
min_batches: 10 # in an epoch: a short text gets smaller batches
max_batches: 200
hold_back_one_in: 10 # sentences, for early stopping
max_held_back: 2000
