"""Scoring new rows with a fitted model."""
