"""The host's limits on size, time and memory, and the cache that works within them."""
