"""Gradient-boosted trees: growing them by XGBoost's rules, and explaining ours or XGBoost's."""
