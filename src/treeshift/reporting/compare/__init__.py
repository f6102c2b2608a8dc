"""Find runs, group them into systems, and compare those."""
