name: pretrained
model: FacebookAI/xlm-roberta-base # a Hugging Face name, or a folder
layers: null # the layers to average; by default the one two thirds of the way up
fine_tune: false
projection: 192
word_dropout: 0.2
tag_size: 50
sample_words: 25000 # of the target's text, for its mean vector and for self-training
