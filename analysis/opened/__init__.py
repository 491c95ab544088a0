"""A model that was trained elsewhere, with whatever rows there are for it."""
