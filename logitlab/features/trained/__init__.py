"""An XGBoost model that was trained elsewhere, opened on the XGBoost page."""
