"""Scores and the analyses of the CURSOR paper, as pure functions."""
