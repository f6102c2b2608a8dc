name: fasttext
source_vectors: null # a .vec file, plain or compressed
target_vectors: null
source_rotation: null # a square matrix as text, which multiplies each vector from the right
target_rotation: null
word_dropout: 0.0
tag_size: 50
sample_words: 25000 # of the target's text, for its mean vector and for self-training
