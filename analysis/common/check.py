"""What the checks against other libraries share."""

AGREEMENT = 1e-5  # the largest difference in probability that counts as none
