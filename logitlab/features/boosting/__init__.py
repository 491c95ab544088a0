"""Boosted trees: training, tuning and explaining them on the XGBoost page."""
