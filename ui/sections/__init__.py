"""The controls of each page and tab."""
