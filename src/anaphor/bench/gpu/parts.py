"""Running each check or benchmark in a process of its own, since after some errors CUDA stays
unusable in a process. Children find their function by its module's name, which `__main__` lacks."""

from __future__ import annotations

import multiprocessing
import tempfile
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

import torch

from anaphor.bench.gpu.checks import CheckFailed
from anaphor.bench.gpu.runs import Run
from anaphor.core.formats import Record
from anaphor.model.speed.process import tune_process

Part = Callable[[Run, Path], Record]

_PROCESSES = multiprocessing.get_context("forkserver")
_MOST_SECONDS = 300  # of one part


def run_apart(part: Part, run: Run, threads: int) -> Record:
    """Return whether the part passed, and what it measured or why it could not."""
    _PROCESSES.set_forkserver_preload(["torch._dynamo", __name__])
    answer, end = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=_answer, args=(end, part, run, threads))
    process.start()
    end.close()
    try:
        return answer.recv() if answer.poll(_MOST_SECONDS) else _failure("it took too long")
    except EOFError:
        return _failure("its process died")
    finally:
        process.kill()
        process.join()


def _answer(end: Connection, part: Part, run: Run, threads: int) -> None:
    tune_process(threads)
    if run.is_on_gpu:
        torch.cuda.set_device(run.device)
    started = time.monotonic()
    try:
        with tempfile.TemporaryDirectory() as folder:
            outcome = {"passed": True, "measured": part(run, Path(folder))}
    except CheckFailed as failure:
        outcome = {"passed": False, "measured": failure.args[0]}
    except Exception as error:  # a node is hard to get, so the other parts still run
        traceback.print_exc()
        outcome = _failure(repr(error))
    end.send(outcome | {"seconds": round(time.monotonic() - started)})


def _failure(cause: str) -> Record:
    return {"passed": False, "error": cause}
