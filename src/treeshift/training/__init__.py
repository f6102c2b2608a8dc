"""What the LM and the parsers share in Lightning."""
