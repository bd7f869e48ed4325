from pathlib import Path

from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download
from anaphor.experiment.machine import Machine
from anaphor.stages.job import job

with job(snakemake):
    destination = Path(snakemake.output[0])
    if snakemake.input.stale:
        destination.unlink(missing_ok=True)
    mirror = Machine(**snakemake.config).mirror_folder
    fetch(Download(**snakemake.params.download), destination, mirror)
