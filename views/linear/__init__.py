"""The Logistic, Softmax and Regularization pages."""
