name: "sk"
treebanks: [Slovak-SNK]
