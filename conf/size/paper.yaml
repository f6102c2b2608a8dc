name: paper
rnn: { hidden: 300, layers: 3 }
selfatt: { layers: 6, heads: 8, head_size: 64, feed_forward: 512 }
stack: { input: 256, hidden: 300, projective: false }
arc: 512
label: 128
