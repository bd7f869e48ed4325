from anaphor.annotators.stored import StoredAnnotator
from anaphor.annotators.windows import read_shards
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.model.hardware import claim_hardware
from anaphor.stages.job import job
from anaphor.stages.own_engine import probe_with
from anaphor.text.tokenized import read_tokens

with job(snakemake):
    files = snakemake.input
    device = claim_hardware(snakemake.config["device"], snakemake.threads)
    options = Options(files.model, device=str(device), **snakemake.params.options)
    engine = open_engine(options)
    if shards := files.get("shards"):  # their annotator may be unable to run here
        stored = read_tokens(files.tokens), read_shards(shards), engine.card.recipe.window
        engine.preprocessor.use_annotator(StoredAnnotator(*stored))
    probe_with(engine, options, files.documents, snakemake.output[0])
