"""Blocks as HTML, and the scripts and styles that show them in a browser."""
