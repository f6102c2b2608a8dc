name: stack
input_size: ${size.stack.input}
hidden: ${size.stack.hidden}
arc_size: ${size.arc}
label_size: ${size.label}
beam: 5
dropout: 0.2
