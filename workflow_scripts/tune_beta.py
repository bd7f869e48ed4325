from anaphor.core.validation import parse
from anaphor.stages.aligned_head import tune_aligned_beta
from anaphor.stages.job import job
from anaphor.stages.rerank import tune_beta
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    output = snakemake.output[0]
    if "pairs" in inputs:
        tune_aligned_beta(parse(Recipe, snakemake.params.recipe), inputs, output)
    else:
        tune_beta(**inputs, output=output, **snakemake.params.scoring)
