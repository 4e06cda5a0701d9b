"""The default method: a pool that is weighted by cross-validation."""
