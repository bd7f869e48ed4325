from anaphor.stages.job import job
from anaphor.stages.rerank import write_translations

with job(snakemake) as inputs:
    write_translations(inputs["nbest"], inputs.get("beta"), snakemake.output[0])
