from anaphor.corpus.overlap import count_overlap
from anaphor.corpus.stored import read_documents
from anaphor.stages.job import job

with job(snakemake):
    files = snakemake.input
    overlap = count_overlap(read_documents(files.documents), read_documents(files.training))
    overlap.save(snakemake.output[0])
