"""One module for each format: raw cells in, fills out."""
