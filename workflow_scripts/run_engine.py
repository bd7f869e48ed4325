from anaphor.core.gpus import claim_device
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.stages.job import job
from anaphor.stages.own_engine import contrast_with, probe_with, translate_with

with job(snakemake):
    files, row = snakemake.input, snakemake.params.opening
    device = claim_device(row.get("device", snakemake.config["device"]))
    options = Options(**row | {"device": device})
    engine = open_engine(options)
    if answers := files.get("answers"):
        contrast_with(engine, files.documents, answers, snakemake.output[0])
    elif snakemake.rule == "probe_engine":
        probe_with(engine, options, files.documents, snakemake.output[0])
    else:
        translate_with(engine, options, files.documents, snakemake.output[0])
