"""Compose a job's config with Hydra, and check it."""
