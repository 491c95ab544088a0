"""Picking or typing one row, the reasons for its prediction, and what would change it."""
