from anaphor.pipeline.job import job
from anaphor.pipeline.stages.encode import encode_split

with job(snakemake.log[0]):
    files, split = snakemake.input, snakemake.wildcards.split
    encode_split(files.src, files.tgt, files.subwords, split, snakemake.output[0])
