"""What only the user can decide about the data, each with the click that decides it."""
