name: small
rnn: { hidden: 128, layers: 2 }
selfatt: { layers: 4, heads: 4, head_size: 16, feed_forward: 128 }
stack: { input: 192, hidden: 192 }
arc: 128
label: 48
