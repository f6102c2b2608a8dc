"""The jobs that write run folders: training, reordering and measuring similarity."""
