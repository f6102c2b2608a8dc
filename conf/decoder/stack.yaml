name: stack
input_size: ${size.stack.input}
hidden: ${size.stack.hidden}
arc_size: ${size.arc}
label_size: ${size.label}
beam: 5
projective: true # search only trees without crossing arcs, which transfers better; the paper's decoder has false
dropout: 0.2
