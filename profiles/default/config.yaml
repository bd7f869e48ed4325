# Snakemake reads this by itself. Its usual scheduler starts a solver each time a job ends, which
# takes longer than many of our jobs.
scheduler: greedy

# Not software-env: moving between CPU and GPU, or out of conda, would start the whole study again.
# Not code: Snakemake goes by the date of a script, which every installation renews.
# Not input: receipts list a job's inputs, and the input `stale` comes and goes.
rerun-triggers: [mtime, params]
