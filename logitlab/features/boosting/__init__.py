"""The XGBoost page."""
