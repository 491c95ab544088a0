"""Taking an analysis elsewhere: links, the dataset store, the report, scripts and CSV."""
