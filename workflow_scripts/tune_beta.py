from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.aligned_head import tune_aligned_beta
from anaphor.pipeline.stages.rerank import tune_beta
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    files, output = dict(snakemake.input.items()), snakemake.output[0]
    if "pairs" in files:
        tune_aligned_beta(parse(Recipe, snakemake.params.recipe), files, output)
    else:
        tune_beta(**files, output=output, **snakemake.params.scoring)
