"""One recipe for each method: see `method.Method`."""
