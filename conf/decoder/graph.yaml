name: graph
arc_size: ${size.arc}
label_size: ${size.label}
dropout: 0.2
