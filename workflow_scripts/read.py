from itertools import chain

from anaphor.corpus.sources import Source, read_source
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.generate import synthetic_documents
from anaphor.pipeline.stages.read import read_documents, without_overlap, write_documents
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    reading, files = snakemake.params.reading, snakemake.input
    if "source" in reading:
        source = parse(Source, reading["source"])
        documents = read_source(source, list(files.source), reading["src"], reading["tgt"])
    else:
        documents = synthetic_documents(split=snakemake.wildcards.split, **reading)
    if files.seen:
        documents = without_overlap(documents, chain(*map(read_documents, files.seen)))
    write_documents(snakemake.output[0], documents)
