"""Tables, figures and pages. targets.py lists all that can be built."""
