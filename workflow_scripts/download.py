from pathlib import Path

from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download
from anaphor.experiment.machine import Machine
from anaphor.stages.job import job

with job(snakemake):
    download = Download(**snakemake.params.download)
    mirror = Machine(**snakemake.config).mirror_folder
    fetch(download, Path(snakemake.output[0]), mirror, anew=bool(snakemake.input.stale))
