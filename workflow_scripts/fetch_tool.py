from anaphor.stages.fetch import fetch_tool
from anaphor.stages.job import job

with job(snakemake):
    fetch_tool(output=snakemake.output[0], **snakemake.params.tool)
