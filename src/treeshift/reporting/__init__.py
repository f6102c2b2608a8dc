"""Records of runs, and what is made of them: W&B logs, tables, figures and HTML pages."""
