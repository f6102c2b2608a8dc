"""Hydra config groups, shipped in the wheel as `treeshift.conf`."""
