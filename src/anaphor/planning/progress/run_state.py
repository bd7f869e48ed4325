"""Where a run stands, as the messages of Snakemake and its jobs tell."""

import time
from collections.abc import Callable
from pathlib import Path

from anaphor.core.formats import Record
from anaphor.core.progress import Progress, clock
from anaphor.planning.progress.forecast import seconds_left
from anaphor.planning.progress.jobs import TRAINING, Job
from anaphor.stages.messages import STOP, WORKFLOW, MessageReader


class RunState:
    """It gives `say` a line for each warning, failure, trained model and finished stage.

    The last two end with the `summary`, unless that `is_shown` all the time.
    """

    def __init__(
        self, messages: Path, workdir: Path, say: Callable[[str], None], is_shown: bool = False
    ) -> None:
        self._messages, self.workdir, self._say, self._is_shown = messages, workdir, say, is_shown
        self._reader = MessageReader(messages)
        self._warned: set[str] = set()
        self._is_local, self._cores, self._gpus = True, 0, 0
        self.began, self.has_plan = time.time(), False
        self.jobs: dict[int, Job] = {}
        self.errors: list[str] = []  # Snakemake's

    @property
    def is_stopping(self) -> bool:
        return (self._messages / STOP).exists()

    @property
    def running(self) -> list[Job]:
        """The jobs that have started and not ended, the oldest first."""
        return sorted(
            (job for job in self.jobs.values() if job.is_running), key=lambda job: job.started or 0
        )

    def update(self) -> None:
        """Take in the messages that have come since the last call."""
        for event in self._reader.new_messages(WORKFLOW):
            self._take_event(event)
        for job in self.running:
            self._read(job)
        if not self._is_local:  # a cluster is taken to give as much as it has given at once
            working = [job for job in self.running if job.begun]
            self._cores = max(self._cores, sum(job.threads for job in working))
            self._gpus = max(self._gpus, sum(job.gpus for job in working))

    def summary(self) -> str:
        """Return how many jobs are done, in what time, and how long the rest may take."""
        now, done = time.time(), sum(job.finished is not None for job in self.jobs.values())
        text = f"{done:,} of {len(self.jobs):,} jobs in {clock(now - self.began)}"
        if done == len(self.jobs) or self.is_stopping:
            return text
        left = seconds_left(self.jobs, self._cores, self._gpus, now)
        is_bound = any(job.progress and job.progress.may_end_early for job in self.running)
        about = "at most about" if is_bound else "about"
        return text if left is None else f"{text}, {about} {clock(_rounded(left))} left"

    def _take_event(self, event: Record) -> None:
        if "planned" in event:
            self.jobs = {fields["id"]: Job(**fields) for fields in event["planned"]}
            self.has_plan, self._is_local = True, event["cores"] is not None
            self._cores, self._gpus = event["cores"] or 0, event["gpus"] or 0
        elif job := self.jobs.get(event.get("started", -1)):
            job.start(event["time"], is_queued=not self._is_local)
        elif job := self.jobs.get(event.get("finished", -1)):
            self._read(job)
            job.finished = event["time"]
            self._announce(job)
        elif job := self.jobs.get(event.get("failed", -1)):
            self._read(job)
            if event["in_group"] and (job.has_ended or not job.begun):
                job.started = job.begun = None  # another job of its group failed
            elif not (self.is_stopping or job.has_failed):
                job.has_failed, job.logs = True, event["logs"]
                self._say(f"anaphor: {job.name} failed; its log is {self.workdir / job.log}")
        elif "error" in event:
            self.errors.append(event["error"])
        elif "warning" in event:
            self._warn(event["warning"])
        elif "news" in event and not self.is_stopping:
            self._say(event["news"])

    def _read(self, job: Job) -> None:
        for message in self._reader.new_messages(job.log):
            job.begun = job.begun or time.time()
            if "progress" in message:
                job.progress, job.reported = Progress(**message["progress"]), time.time()
            elif "warning" in message:
                self._warn(message["warning"].rstrip(), job.subject)
            else:  # it names fields of the job
                vars(job).update(message)

    def _warn(self, text: str, subject: str = "") -> None:
        is_named = not subject or text.startswith(subject.split()[0])
        line = f"anaphor: {text}" if is_named else f"anaphor: {subject}: {text}"
        if line not in self._warned:
            self._warned.add(line)
            self._say(line)

    def _announce(self, job: Job) -> None:
        if job.stage == TRAINING:
            done = ", ".join(filter(None, [f"{job.subject or 's2e'}: trained", job.outcome]))
        elif all(
            other.finished is not None
            for other in self.jobs.values()
            if other.stage == job.stage and other.corpus == job.corpus
        ):
            done = f"{job.corpus}{': ' if job.corpus else ''}{job.stage} done"
        else:
            return
        self._say(done if self._is_shown else f"{done}  [{self.summary()}]")


def _rounded(seconds: float) -> float:
    """Keep no more digits than an estimate has."""
    step = 5 if seconds < 120 else 30 if seconds < 1200 else 300
    return max(step, round(seconds / step) * step)
