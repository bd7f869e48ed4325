from anaphor.stages.backbone import write_backbone
from anaphor.stages.job import job

with job(snakemake):
    write_backbone(
        **snakemake.params.backbone,
        subwords=snakemake.output.subwords,
        weights=snakemake.output.weights,
    )
