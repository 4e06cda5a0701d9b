"""Features for the text of a row. They are made without a look at any label."""
