"""Picking or typing one row, and the waterfall that explains its prediction."""
