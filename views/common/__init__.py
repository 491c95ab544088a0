"""Views and controls that several pages share."""
