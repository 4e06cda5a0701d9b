"""Labels a user's file, applies a saved model, and exchanges rows with a person."""
