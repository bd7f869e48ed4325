"""What Snakemake needs to know before any job runs: paths, rules' inputs and resources.

Nothing here imports torch, so a workflow is planned in moments on a login node.
"""
