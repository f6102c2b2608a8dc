"""The language model over part-of-speech tags."""
