"""The time left for a whole run, from how fast its jobs have been so far."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from graphlib import TopologicalSorter

from anaphor.planning.progress.jobs import Job


def seconds_left(jobs: Mapping[int, Job], cores: int, gpus: int, now: float) -> float | None:
    """The run takes as long as its longest chain of jobs, or as its cores or GPUs need for all.

    Return None until something has been timed, and until a training has, if one is to come.
    """
    seconds: dict[Hashable, float] = defaultdict(float)
    work: dict[Hashable, float] = defaultdict(float)
    for job in jobs.values():
        if (whole := _whole_time(job)) is not None:
            for kind in _kinds(job):
                seconds[kind] += whole
                work[kind] += job.size or 1

    left: dict[int, float] = {}
    for job in jobs.values():
        if job.finished is not None or job.has_failed:
            continue
        if job.progress and job.progress.seconds_left is not None:
            left[job.id] = max(0, job.progress.seconds_left - (now - job.reported))
        elif timed := next((kind for kind in _kinds(job) if kind in work), None):
            expected = seconds[timed] / work[timed] * (job.size or 1)
            left[job.id] = max(0, expected - (now - (job.begun or now)))
        else:
            return None

    ends: dict[int, float] = {}
    for number in TopologicalSorter({number: jobs[number].after for number in left}).static_order():
        before = (ends[other] for other in jobs[number].after) if number in left else ()
        ends[number] = left.get(number, 0) + max(before, default=0)
    on_cores = sum(remaining * jobs[number].threads for number, remaining in left.items())
    on_gpus = sum(remaining * jobs[number].gpus for number, remaining in left.items())
    return max(on_cores / max(1, cores), on_gpus / max(1, gpus), *ends.values())


def _kinds(job: Job) -> list[Hashable]:
    """A job is expected to be as fast as the others of its narrowest kind that has been timed."""
    split, metric = (job.wildcards.get(name) for name in ("split", "metric"))
    narrowest = (bool(job.size), job.rule, metric, split, job.system, job.corpus)
    return [narrowest[:length] for length in range(len(narrowest), 0, -1)]


def _whole_time(job: Job) -> float | None:
    """By its own count if it has one, since it may have resumed, or have waited for a GPU."""
    if job.begun is None or job.has_failed:
        return None
    progress = job.progress
    if job.finished is None:
        return (
            progress.pace * progress.total
            if progress and progress.pace and progress.total
            else None
        )
    if progress and (job.size or job.gpus):  # without a pace, it found its work done
        return progress.pace and progress.pace * progress.done
    return max(0, job.finished - job.begun)
