from anaphor.stages.encode import encode_split
from anaphor.stages.job import job

with job(snakemake):
    files, split = snakemake.input, snakemake.wildcards.split
    encode_split(
        files.src,
        files.tgt,
        files.subwords,
        split,
        snakemake.output[0],
        **snakemake.params.read_from,
    )
