"""One function and one config for each method."""
