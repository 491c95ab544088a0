"""One tree: its diagram, and why each node splits where it does."""
