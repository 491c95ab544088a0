"""The guided lessons, and the worked examples on the home page."""
