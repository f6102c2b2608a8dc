"""Sentences and trees: CoNLL-U in and out, UD releases, arrays and batches."""
