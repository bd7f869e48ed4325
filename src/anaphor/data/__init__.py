"""Prepared text as arrays, windows and batches."""
