"""Raw cells, to a typed column, to features: the same for every file and frame."""
