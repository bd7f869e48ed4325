from anaphor.stages.job import job
from anaphor.stages.outputs import read_output

with job(snakemake):
    files = snakemake.input
    read_output(files.file[0], files.documents, snakemake.params.lang, snakemake.output[0])
