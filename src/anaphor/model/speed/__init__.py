"""What makes a model fast on a CPU. docs/speed.md has the measured gain of each part."""
