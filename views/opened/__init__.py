"""What the XGBoost page shows of a model that was trained elsewhere."""
