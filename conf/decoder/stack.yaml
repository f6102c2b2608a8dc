name: stack
input_size: ${size.stack.input}
hidden: ${size.stack.hidden}
arc_size: ${size.arc}
label_size: ${size.label}
beam: 5
dropout: 0.2
# Searching only trees without crossing arcs transfers better. The paper's decoder allows them.
projective: ${oc.select:size.stack.projective,true}
