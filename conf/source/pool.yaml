name: pool
root: ${oc.env:TREESHIFT_POOL,null} # by default, where `treeshift download pool` puts it
languages: null # such as [de,nl]; by default all
exclude: []
extra: [] # treebanks of your own, as CoNLL-U files
commercial: false # true leaves out the treebanks whose licence forbids commercial use
weights: {} # by language or treebank, such as +source.weights.de=2
similarity_range: [-3.687, -2.775] # of the whole pool, over sl, cs, ro, zh and ja
