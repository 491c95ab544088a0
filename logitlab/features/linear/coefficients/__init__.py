"""The Coefficients tab: odds ratios, tests, diagnostics and the table for a paper."""
