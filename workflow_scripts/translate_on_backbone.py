from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.model.hardware import claim_hardware
from anaphor.stages.job import job
from anaphor.stages.own_engine import translate_with

with job(snakemake):
    device = claim_hardware(snakemake.config["device"], snakemake.threads)
    options = Options(snakemake.input.model, device=str(device), **snakemake.params.options)
    translate_with(open_engine(options), options, snakemake.input.documents, snakemake.output[0])
