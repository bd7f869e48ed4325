"""The list of systems, what a run of one reads, and the baselines' networks."""
