"""The steps that label the clusters which hold no label."""
