"""The host's limits on size, time and memory, and the cache. Start with `jobs`."""
