from anaphor.pipeline.job import job
from anaphor.pipeline.stages.score import score_translations

with job(snakemake.log[0]):
    score_translations(
        snakemake.wildcards.metric,
        snakemake.input.translations,
        snakemake.input.documents,
        next(iter(snakemake.input.prepared), None),
        {**snakemake.params.measuring, "device": snakemake.config["device"]},
        snakemake.output[0],
    )
