"""Logistic regression, softmax, one-vs-rest and regularization paths."""
