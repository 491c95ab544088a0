"""Messages and their translations; how numbers, lists and formulas are written."""
