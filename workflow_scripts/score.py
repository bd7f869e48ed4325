from anaphor.core.gpus import claim_device
from anaphor.stages.job import job
from anaphor.stages.score import score_translations

with job(snakemake):
    measuring = snakemake.params.measuring
    device = claim_device(snakemake.config["device"]) if measuring["model"] else "cpu"
    score_translations(
        snakemake.wildcards.metric,
        snakemake.input.translations,
        snakemake.input.documents,
        snakemake.input.prepared or None,
        {**measuring, "device": device, "word_list": next(iter(snakemake.input.words), None)},
        snakemake.output[0],
    )
