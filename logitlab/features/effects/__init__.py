"""Which columns matter, and what each does to the probability, for any model."""
