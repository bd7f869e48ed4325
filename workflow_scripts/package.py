from anaphor.pipeline.job import job
from anaphor.pipeline.model_folder import ModelCard, write_model_folder
from anaphor.pipeline.stages.rerank import read_beta
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    files = snakemake.input
    beta = read_beta(files.beta) if files.get("beta") else None
    card = parse(ModelCard, {**snakemake.params.card, "beta": beta})
    write_model_folder(snakemake.output[0], card, files.weights, files.subwords, files.annotator)
