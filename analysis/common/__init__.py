"""What holds for any model."""
