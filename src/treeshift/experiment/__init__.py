"""The typed config, the stage cache, and one recipe for each method."""
