from anaphor.corpus.sources import Source, read_source
from anaphor.corpus.synthetic import generate_documents
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.read import write_documents
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    reading, split = snakemake.params.reading, snakemake.wildcards.split
    if "source" in reading:
        source = parse(Source, reading["source"])
        documents = read_source(source, list(snakemake.input), reading["src"], reading["tgt"])
    else:
        documents = generate_documents(reading["tgt"], split, reading["count"], reading["seed"])
    write_documents(snakemake.output[0], documents)
