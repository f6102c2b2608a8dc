"""Find and read a run's treebanks and text, and keep the trees that are scored apart from all that is learnt."""
