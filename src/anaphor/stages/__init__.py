"""What each rule does, as a function from its input files to its output files."""
