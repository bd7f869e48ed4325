from pathlib import Path

from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download
from anaphor.experiment.machine import Machine
from anaphor.stages.job import job

with job(snakemake):
    mirror = Machine(**snakemake.config).mirror_folder
    fetch(Download(**snakemake.params.download), Path(snakemake.output[0]), mirror)
