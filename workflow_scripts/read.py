from itertools import chain

from anaphor.core.validation import parse
from anaphor.corpus.overlap import without_overlap
from anaphor.corpus.sources import Source, read_source
from anaphor.corpus.stored import read_documents, write_documents
from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.stages.job import job

with job(snakemake):
    reading, files = snakemake.params.reading, snakemake.input
    if "source" in reading:
        source = parse(Source, reading["source"])
        documents = read_source(source, list(files.source), reading["src"], reading["tgt"])
    else:
        documents = generate_documents(split=snakemake.wildcards.split, **reading)
    if files.seen:
        documents = without_overlap(documents, chain(*map(read_documents, files.seen)))
    write_documents(snakemake.output[0], documents)
