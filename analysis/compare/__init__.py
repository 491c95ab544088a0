"""The linear model against the boosted trees."""
