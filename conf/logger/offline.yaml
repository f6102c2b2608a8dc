mode: offline
project: treeshift
entity: null
group: null
text: false # also log example sentences
