"""Messages, and how numbers, counts and lists are written. It knows nothing of data or models."""
