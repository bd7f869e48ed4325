"""What the commands and the workflow share: translating with any engine, and judging outputs."""
