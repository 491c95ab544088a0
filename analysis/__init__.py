"""The settings, and (data, settings) → what a page or a report shows."""
