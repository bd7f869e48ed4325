# Snakemake reads this by itself. Its usual scheduler starts a solver each time a job ends, which
# takes longer than many of our jobs.
scheduler: greedy
