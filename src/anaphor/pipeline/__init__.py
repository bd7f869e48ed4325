"""The experiment schema, its runs, and one function for each stage of the workflow."""
