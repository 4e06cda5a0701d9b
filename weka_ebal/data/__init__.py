"""Files and DataFrames to and from tables; the paper's datasets."""
