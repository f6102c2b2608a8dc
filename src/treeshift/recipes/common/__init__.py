"""The steps that several recipes share."""
