name: clues
models: # Hugging Face names or folders. With [], the parser reads letters alone and nothing is downloaded
  - sentence-transformers/LaBSE
  - FacebookAI/xlm-roberta-base
  - google-bert/bert-base-multilingual-cased
layers: 3 # how many are averaged; the last is two thirds of the way up
projection: 256
tag_size: 64
letter_size: 64
ngram_buckets: 32768
word_dropout: 0.1
feature_dropout: 0.2
sample_words: 12000 # of the target's text, for its statistics, its mean vector and self-training
