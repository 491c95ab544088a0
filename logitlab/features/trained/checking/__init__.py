"""Comparing rows with how a trained model's own rows flowed, as its covers and thresholds tell.

A model's file does not say what was done to the columns before training. Rows that skipped that
take other paths through the trees, and would get wrong probabilities with no sign of it.
"""
