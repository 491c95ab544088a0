"""Small problems to work by hand: their numbers, their answers, and the marking."""
