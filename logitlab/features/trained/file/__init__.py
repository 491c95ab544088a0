"""Reading and checking a model file, without calling XGBoost."""
