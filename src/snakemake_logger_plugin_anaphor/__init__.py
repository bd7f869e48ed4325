"""`snakemake --logger anaphor`. Snakemake finds a plugin by the name of its package."""

from anaphor.planning.progress.logger_plugin import LogHandler  # noqa: F401
