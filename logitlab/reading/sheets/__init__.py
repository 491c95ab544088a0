"""Workbooks: which sheet holds the table, its cells, and how it is laid out."""
