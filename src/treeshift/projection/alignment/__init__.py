"""Word alignment between pseudo-English and the translation."""
