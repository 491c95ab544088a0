"""What each column does to the predicted probability, for any model."""
