"""A Table → a Dataset and its Schema: roles, splits, fills and terms."""
