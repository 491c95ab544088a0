"""What the user writes at the head of a report."""
