from functools import partial

from anaphor.core.gpus import claim_device
from anaphor.corpus.stored import read_documents
from anaphor.evaluation.metric import Preparation
from anaphor.stages.job import job
from anaphor.stages.score import prepare_metric

with job(snakemake):
    params = snakemake.params
    preparation = Preparation(
        documents=partial(read_documents, snakemake.input.documents),
        device=claim_device(snakemake.config["device"]) if params.measuring["model"] else "cpu",
        seed=params.seed,
        **params.measuring,
    )
    prepare_metric(snakemake.wildcards.metric, preparation, params.attempt, snakemake.output[0])
