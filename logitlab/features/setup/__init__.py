"""The Data page, and the notes and offers about the data that every page shows."""
