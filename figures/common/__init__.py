"""Figures that suit any model."""
