from anaphor.stages.cases import Finder, mark_cases
from anaphor.stages.job import job

with job(snakemake):
    files, find = snakemake.input, Finder(**snakemake.params.finder)
    mark_cases(files.documents, files.tokens, files.subwords, find, snakemake.output[0])
