from anaphor.pipeline.job import job
from anaphor.pipeline.stages.rerank import tune_beta

with job(snakemake.log[0]):
    files = snakemake.input
    tune_beta(files.nbest, files.documents, output=snakemake.output[0], **snakemake.params.scoring)
