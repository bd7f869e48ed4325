"""The executor. No job runs in the fork server itself, so none sees what another has done.

Snakemake's interface for executors does not give a job's script, its params, the names of its files
or the config. Only `_script` and `_script_object` read those, and `--plain-jobs` needs neither.
"""

import ast
import json
import multiprocessing
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import wait
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.real import RealExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings, ExecMode

from anaphor.core.receipts import Job
from anaphor.planning.executor.script import run_script
from anaphor.planning.named_list import NamedList

common_settings = CommonSettings(
    non_local_exec=False,
    implies_no_shared_fs=False,
    job_deploy_sources=False,
    auto_deploy_default_storage_provider=False,
)

_THREAD_VARIABLES = (
    *(f"{library}_NUM_THREADS" for library in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")),
    "VECLIB_MAXIMUM_THREADS",
)
# What the jobs of a rule import only once they are at work.
_LATE_IMPORTS = {
    "train": [f"{__package__}.optimizer_imports"],
    "score": ["sacrebleu"],
    "tune_beta": ["sacrebleu"],
    "resolve": ["scipy.optimize"],
    "figure": ["matplotlib.figure", "matplotlib.backends.backend_pdf"],
}
# A user's engine may compute with any library, and only torch's threads can be set after a fork.
_USERS_ENGINES = ("translate_with_engine", "contrast_with_engine", "probe_engine")
_LONGEST_TMPDIR = 70  # the server's socket lies there, and a socket's path has at most 107 bytes


class Executor(RealExecutor):  # type: ignore[misc]
    """Runs each script in a fork where that is safe, and else in a new Python. A job with no
    script, or in a conda environment, is handed to a Snakemake of its own, as on a cluster."""

    def __post_init__(self) -> None:
        self._waiting = ThreadPoolExecutor(self.cores)
        self._starting = threading.Lock()
        # The server inherits these. A pool of threads would not survive a fork.
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
        modules = dict.fromkeys(_imports(filter(self._can_fork, self.dag.needrun_jobs())))
        multiprocessing.set_forkserver_preload([f"{__package__}.fork_server", *modules])

    def run_job(self, job: Job) -> None:
        """Start a job, and report to Snakemake once it has ended."""
        submitted = SubmittedJobInfo(job)
        self.report_job_submission(submitted)
        self._waiting.submit(self._run, submitted)

    def shutdown(self) -> None:
        """Wait for the jobs. It is `anaphor run`, or the terminal, that tells them to stop."""
        self._waiting.shutdown()

    cancel = shutdown

    @property
    def cores(self) -> int:
        return self.workflow.resource_settings.cores

    def get_exec_mode(self) -> ExecMode:
        return ExecMode.SUBPROCESS

    def get_python_executable(self) -> str:
        return shlex.quote(sys.executable)

    def get_job_exec_prefix(self, job: Job) -> str:
        return f"cd {shlex.quote(self.workflow.workdir_init)}"

    def _has_own_script(self, job: Job) -> bool:
        return bool(_script(job)) and not self.workflow.deployment_settings.deployment_method

    def _can_fork(self, job: Job) -> bool:
        """Neither a GPU's driver nor the system libraries of macOS survive a fork."""
        is_safe = sys.platform == "linux" and not job.resources.get("gpu")
        has_socket = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_TMPDIR
        return (
            is_safe and has_socket and self._has_own_script(job) and job.name not in _USERS_ENGINES
        )

    def _run(self, submitted: SubmittedJobInfo) -> None:
        job = submitted.job
        try:
            if self._has_own_script(job):
                self._run_script(job)
            # A job without a log only names a target.
            elif job.log and subprocess.call(self.format_job_exec(job), shell=True):
                raise ChildProcessError(f"a job of the rule {job.name} failed")
        except Exception as error:
            self.logger.error(str(error) or repr(error))
            self.report_job_error(submitted)
        else:
            self.report_job_success(submitted)

    def _run_script(self, job: Job) -> None:
        for path in map(Path, (*job.output, *job.log, job.benchmark)):
            path.parent.mkdir(parents=True, exist_ok=True)
        replaced = (file for file in job.output if not file.is_flagged("update"))
        for path in map(Path, (*replaced, *job.log)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
        environment = os.environ | dict.fromkeys(_THREAD_VARIABLES, str(job.threads))
        environment["TMPDIR"] = job.resources.get("tmpdir")
        Path(environment["TMPDIR"]).mkdir(parents=True, exist_ok=True)
        context: Any = multiprocessing.get_context("forkserver" if self._can_fork(job) else "spawn")
        arguments = (
            _script(job),
            _script_object(job, self.workflow),
            environment,
            str(job.benchmark),
        )
        process = context.Process(target=run_script, args=arguments)
        with self._starting:  # a start polls the other processes, and could take their status
            process.start()
        wait([process.sentinel])
        with self._starting:
            process.join()
        if process.exitcode:
            raise subprocess.CalledProcessError(process.exitcode, _script(job))


def _script(job: Job) -> str:
    """Return the path of the job's script, or "" if it has none."""
    script = job.rule.script
    return os.path.normpath(Path(job.rule.snakefile).parent / script) if script else ""


def _script_object(job: Job, workflow: Any) -> SimpleNamespace:
    """Return what a script knows as `snakemake`, in a form that another process can be sent."""
    wildcards = job.get_target_spec()[0].wildcards_dict
    return SimpleNamespace(
        input=NamedList.of_paths(job.input),
        output=NamedList.of_paths(job.output),
        log=NamedList.of_paths(job.log),
        params=NamedList(job.params, job.params.items()),
        wildcards=NamedList(wildcards.values(), wildcards.items()),
        threads=job.threads,
        config=workflow.config,
        rule=job.name,
    )


def _imports(jobs: Iterable[Job]) -> Iterator[str]:
    """Yield the modules that these jobs will import, for the server to import them once."""
    scripts = set()
    for job in jobs:
        scripts.add(_script(job))
        yield from _LATE_IMPORTS.get(job.name, ())
        if (
            job.name == "tokenize"
            and json.loads(job.properties())["params"]["tokenizer"] == "spacy"
        ):
            yield "spacy"
    for script in sorted(scripts):
        for statement in ast.parse(Path(script).read_bytes()).body:
            if isinstance(statement, ast.ImportFrom) and statement.module:
                yield statement.module
