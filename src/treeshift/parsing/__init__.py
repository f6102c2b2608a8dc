"""Dependency parsers: features, encoders, decoders, training and saved models."""
