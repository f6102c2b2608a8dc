name: small
rnn: { hidden: 128, layers: 2 }
arc: 128
label: 48
