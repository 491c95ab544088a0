"""Trained models: XGBoost models that were trained elsewhere and uploaded as a file."""
