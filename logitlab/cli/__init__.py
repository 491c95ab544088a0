"""The `logitlab` command."""
