"""Test suites: the published ones, and a JSON Lines form for a user's own."""
