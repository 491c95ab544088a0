"""What a threshold is chosen for."""
