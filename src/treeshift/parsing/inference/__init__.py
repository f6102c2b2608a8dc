"""Algorithms that turn scores into trees."""
