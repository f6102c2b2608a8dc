"""Ways to give a tree another word order."""
