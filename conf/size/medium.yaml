name: medium
rnn: { hidden: 200, layers: 3 }
selfatt: { layers: 5, heads: 8, head_size: 32, feed_forward: 256 }
stack: { input: 256, hidden: 256 }
arc: 256
label: 64
