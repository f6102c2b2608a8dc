name: rnn
hidden: ${size.rnn.hidden}
layers: ${size.rnn.layers}
dropout: 0.2
