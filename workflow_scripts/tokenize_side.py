import sys

from anaphor.stages.job import job
from anaphor.stages.tokenize import tokenize_side

with job(snakemake):
    side, params = snakemake.wildcards.side, snakemake.params
    if params.tokenizer == "spacy":
        sys.modules["torch"] = None  # spaCy would spend most of this job's time importing it
    tokenize_side(snakemake.input[0], side, params.lang, params.tokenizer, snakemake.output[0])
