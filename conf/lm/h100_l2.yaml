hidden: 100
layers: 2
tag_size: 50
dropout: 0.2
rate: 0.01
batch_words: 1000
max_epochs: 40
patience: 3
