name: selfatt
layers: ${size.selfatt.layers}
heads: ${size.selfatt.heads}
head_size: ${size.selfatt.head_size}
feed_forward: ${size.selfatt.feed_forward}
max_distance: 10 # words further apart than this all count as this far
dropout: 0.1
