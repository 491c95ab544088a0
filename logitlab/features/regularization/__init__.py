"""The Regularization page: lasso, ridge and elastic-net paths."""
