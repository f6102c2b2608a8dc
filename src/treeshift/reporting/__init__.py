"""W&B logging, figures and the HTML dashboard."""
