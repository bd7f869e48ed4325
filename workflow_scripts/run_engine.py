from anaphor.core.gpus import claim_device
from anaphor.stages.job import job
from anaphor.stages.own_engine import contrast_with, open_row, probe_with, translate_with

with job(snakemake):
    files, device = snakemake.input, claim_device(snakemake.config["device"])
    engine = open_row(device=device, **snakemake.params.opening)
    if answers := files.get("answers"):
        contrast_with(engine, files.documents, answers, snakemake.output[0])
    elif snakemake.rule == "probe_engine":
        probe_with(engine, files.documents, dict(snakemake.output.items()))
    else:
        translate_with(engine, files.documents, snakemake.output[0])
