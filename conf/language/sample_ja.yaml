name: sample_ja
text: ${treeshift.sample:ja-text.conllu}
test: ${treeshift.sample:ja-test.conllu}
wals: { subject: 1, object: 1, oblique: 3, adposition: 1, genitive: 1, adjective: 1, demonstrative: 1, numeral: 1 }
