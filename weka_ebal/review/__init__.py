"""The local page on which a person labels. It has no labelling logic of its own."""
