"""One loop, and one rule for each method that runs it."""
