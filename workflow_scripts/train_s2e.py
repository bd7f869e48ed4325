from anaphor.annotators.conll.files import split_files
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.annotators.s2e.training import train_s2e
from anaphor.model.hardware import claim_hardware
from anaphor.stages.job import job

with job(snakemake):
    train, valid = snakemake.input.train, snakemake.input.valid
    for splits in snakemake.input.splits:
        train, valid = split_files(train, splits, "train"), split_files(valid, splits, "dev")
    device = claim_hardware(snakemake.config["device"], snakemake.threads)
    settings = S2ESettings(**snakemake.params.settings)
    train_s2e(settings, train, valid, snakemake.output[0], str(device))
