name: sample_en
train: ${treeshift.sample:en-train.conllu}
dev: ${treeshift.sample:en-dev.conllu}
