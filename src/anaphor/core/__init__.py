"""Documents, windows, settings, errors and files. Standard library only."""
