"""The Predictions tab, and scoring a new file."""
