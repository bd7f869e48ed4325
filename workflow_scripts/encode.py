from anaphor.stages.encode import encode_split
from anaphor.stages.job import job

with job(snakemake.log[0]):
    files, split = snakemake.input, snakemake.wildcards.split
    encode_split(files.src, files.tgt, files.subwords, split, snakemake.output[0])
