# @package _global_
# Give method.english and target.text: English trees, and their translations as tokenised lines or CoNLL-U.
defaults:
  - override /features: pretrained

method:
  name: duster
  english: ${oc.select:source.train,null}
  english_model: null # a treeshift model that parses the English side, if that has no trees
  pack: null # a file; by default the target's bundled pack, and where there is none, one drafted from the text
  aligner: encoder # or eflomal
  encoder: ${oc.select:features.model,FacebookAI/xlm-roberta-base}
  links: null # a Pharaoh file, used instead of the aligner
  min_coverage: 0.5 # trees below this are not trained on
  training_words: 150000 # a small treebank gets more epochs, until the parser has read this many words
  min_epochs: 4
batch_words: 500
trainer:
  max_epochs: 30
