"""What `anaphor compare` prints and writes."""
