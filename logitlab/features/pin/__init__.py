"""A pinned model, which stays in the picture and is compared with the current one."""
