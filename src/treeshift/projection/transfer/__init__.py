"""Carry a tree across word links, and repair what is missing."""
