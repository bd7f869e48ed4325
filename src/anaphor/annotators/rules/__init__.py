"""A sieve resolver for English that needs nothing but its word lists."""
