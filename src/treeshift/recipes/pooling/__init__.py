"""The steps of the pool recipe."""
