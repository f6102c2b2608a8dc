"""Tables, charts and trees as HTML, SVG and text."""
