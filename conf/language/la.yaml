name: "la"
treebanks: [Latin-PROIEL]
