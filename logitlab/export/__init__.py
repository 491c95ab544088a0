"""What can be downloaded: the report, JSON, the script and CSV."""
