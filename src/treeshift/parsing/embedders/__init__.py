"""Word vectors: from a pretrained encoder or a table, and stored on disk."""
