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
  projection: # treeshift/projection/config.py explains each key
    check_text: true
    step:
      max_shift: 30
      scale: 0.12
      free_translations: 0.05
      parting_cost: 16.0
      switching_cost: 6.0
      handicap: 0.2
      min_evidence: 8.0
      min_unrelated: 60
    similarity:
      temperature: 0.05
      mismatch_cost: 0.15
      support: 0.3
      support_decay: 0.6
      wrong_side_factor: 0.2
      adjacent_weight: 0.3
      rounds: 2
      first_link_threshold: 0.2
      further_link_threshold: 0.1
    eflomal_prefix: 5
    placeholder_reach: 4
    repair:
      grandparent: 0.4
      reversed: 0.3
      projected_root: 0.5
      adjacent: 0.15
      log_distance: -0.15
      wrong_side: -0.9
      wrong_side_unlinked: -0.6
      modifier_as_head: -0.3
      across_a_break: -0.5
    ud_rules: true
    rule_costs:
      grandparent: 1.0
      other_head: 1.0
      log_distance: 0.5
      punctuation_factor: 0.1
      other_relation: 0.5
      guessed_relation: 0.25
      dep: 4.0
    drafting:
      min_count: 5
      min_frequency: 0.0005
      min_function_links: 0.3
      max_content_links: 0.55
      edge_ratio: 4.0
      max_openings: 0.06
      min_observations: 20
      fixed_side: 0.85
      max_determiners: 0.5
      min_class_links: 0.3333333333333333
      suggestions: 20
batch_words: 500
trainer:
  max_epochs: 30
