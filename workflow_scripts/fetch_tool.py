from anaphor.pipeline.job import job
from anaphor.pipeline.stages.fetch import fetch_tool

with job(snakemake.log[0]):
    fetch_tool(output=snakemake.output[0], **snakemake.params.tool)
