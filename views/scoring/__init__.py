"""New rows, scored with a page's model."""
