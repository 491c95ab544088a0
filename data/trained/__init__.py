"""Opening a model that XGBoost saved, and matching it to a table."""
