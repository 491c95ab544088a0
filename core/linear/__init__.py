"""Logistic regression, softmax and one-vs-rest."""
