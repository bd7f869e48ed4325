from anaphor.pipeline.job import job
from anaphor.pipeline.stages.mentions import write_mentions

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    limits = params.window_size, params.max_clusters, params.max_span
    write_mentions(files.tokens, files.shards, files.subwords, *limits, snakemake.output[0])
