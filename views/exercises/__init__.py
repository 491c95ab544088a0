"""The words of the exercises, and their worked solutions."""
