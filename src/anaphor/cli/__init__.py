"""The `anaphor` command."""
