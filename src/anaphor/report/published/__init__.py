"""The values that the two papers print."""
