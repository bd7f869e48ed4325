from anaphor.pipeline.job import job
from anaphor.pipeline.stages.overlap import count_overlap
from anaphor.pipeline.stages.read import read_documents

with job(snakemake.log[0]):
    files = snakemake.input
    overlap = count_overlap(read_documents(files.documents), read_documents(files.training))
    overlap.save(snakemake.output[0])
