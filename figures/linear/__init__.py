"""Figures of linear models and their paths."""
