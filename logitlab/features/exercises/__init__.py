"""Exercises to work by hand: their numbers, marking, solutions and printed sheets."""
