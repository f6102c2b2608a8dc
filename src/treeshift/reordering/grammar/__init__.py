"""Word-order grammars: random ones to train on, and the search for the target's own."""
