"""What `anaphor init` writes: an experiment file for a user's own corpus."""
