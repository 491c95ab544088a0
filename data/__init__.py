"""Reading files, typing their columns, and preparing them for a model."""
