"""Find where parallel text is not what projection assumes."""
