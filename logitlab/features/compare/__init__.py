"""The Compare page: the linear model against the trees."""
