name: tags
tag_size: 50
sample_words: 25000 # of the target's text, for its mean vector and for self-training
