"""One self-training loop, and a small rule for each method."""
