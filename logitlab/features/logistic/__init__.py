"""The Logistic page, with its lessons on the sigmoid, odds and the cost."""
