"""scikit-learn's face on the methods."""
