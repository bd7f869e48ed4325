# `anaphor run` uses this where you name no other profile.

# Start jobs as forks of a process that has its imports done.
executor: anaphor

# Snakemake's usual rate, over a longer span. Each job that ends while others wait makes it plan
# once more in every span from then on, which at its usual span of a second soon fills a core.
max-jobs-per-timespan: 60000/10m
