"""A fitted model applied to rows that it was not trained on."""
