"""Scores, paired tests and the analyses of the CURSOR paper, as pure functions."""
