"""Links, and the store for data that is too large for one."""
