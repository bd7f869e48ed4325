from pathlib import Path

from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download
from anaphor.pipeline.job import job
from anaphor.pipeline.machine import Machine

with job(snakemake.log[0]):
    mirror = Machine(**snakemake.config).mirror_folder
    fetch(Download(**snakemake.params.download), Path(snakemake.output[0]), mirror)
