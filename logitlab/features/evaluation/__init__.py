"""How well a model predicts: scores, curves, gains, and choosing a threshold."""
