from anaphor.core.validation import parse
from anaphor.decoding.beta import read_beta
from anaphor.engines.model_folder import ModelCard, write_model_folder
from anaphor.stages.job import job

with job(snakemake):
    files = snakemake.input
    beta = read_beta(files.beta) if files.get("beta") else None
    card = parse(ModelCard, {**snakemake.params.card, "beta": beta})
    write_model_folder(snakemake.output[0], card, files.weights, files.subwords, files.annotator)
