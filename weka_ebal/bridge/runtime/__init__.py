"""Finding, starting and stopping Java and Weka."""
