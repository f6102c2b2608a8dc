"""Choose the words to list and the sentences to correct."""
