"""In Snakemake's process: passing on to `anaphor run` what happens to jobs."""

import logging
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from anaphor.stages.messages import WORKFLOW, MessageWriter


class LogHandler(LogHandlerBase):
    """It leaves Snakemake's own output as it is."""

    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self._messages, self._has_planned = MessageWriter(WORKFLOW), False
        logging.getLogger("anaphor").addHandler(self._messages)

    def emit(self, record: Any) -> None:
        """Write a message for each record that the display shows. A dry run has none."""
        event, text, tell = getattr(record, "event", None), record.msg, self._messages.write
        # Our executor makes no backup of a download, which is only ever replaced whole.
        if self.common_settings.dryrun or text.startswith("Cannot restore"):
            return
        if text.startswith("Nothing to be done"):
            tell(planned=[], cores=1, gpus=0)
        elif event == LogEvent.RUN_INFO:
            self._has_planned = True
        elif event == LogEvent.JOB_INFO:
            tell(started=record.jobid, time=record.created)
        elif event == LogEvent.JOB_FINISHED:
            tell(finished=record.job_id, time=record.created)
        elif event == LogEvent.JOB_ERROR:
            tell(failed=record.jobid, logs=record.log, in_group=record.indent)
        elif record.levelno >= logging.ERROR:
            tell(error=text)
        elif text.startswith("Creating conda environment") or (
            self._has_planned and record.levelno >= logging.WARNING
        ):
            tell(news=text)
