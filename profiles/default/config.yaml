# Snakemake reads this by itself. Its usual scheduler starts a solver each time a job ends, which
# takes longer than many of our jobs.
scheduler: greedy

# Not software-env: moving between CPU and GPU, or out of conda, would start the whole study again.
rerun-triggers: [mtime, params, input, code]
