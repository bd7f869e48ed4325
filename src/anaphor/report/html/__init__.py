"""Pages for offline use: an experiment's report, and the parts that it shares with a comparison."""
