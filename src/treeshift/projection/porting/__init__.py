"""Draft and check a pack for a new language."""
