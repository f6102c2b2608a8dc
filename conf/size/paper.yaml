name: paper
rnn: { hidden: 300, layers: 3 }
arc: 512
label: 128
