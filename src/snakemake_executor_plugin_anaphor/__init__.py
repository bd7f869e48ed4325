"""`snakemake --executor anaphor`. Snakemake finds a plugin by the name of its package."""

from anaphor.planning.executor.plugin import Executor, common_settings  # noqa: F401
