"""Gradient-boosted trees, grown by XGBoost's rules."""
