"""The claims of both papers, each with a verdict that is computed from an experiment's results."""
