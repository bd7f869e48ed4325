"""The target `check`. It finds what is there but would make a job fail: a GPU, an archive or a
conda file. What is missing is found by `preflight`."""

import json
import logging
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import anaphor
from anaphor.core.errors import AnaphorError
from anaphor.core.gpus import claimable_gpus, refuse_unusable_gpus, visible_gpus
from anaphor.corpus.downloads import in_mirror
from anaphor.corpus.files import missing_members
from anaphor.corpus.sources import Download
from anaphor.planning.plan import Plan
from anaphor.planning.preflight import preflight
from anaphor.planning.targets import EVERYTHING, target_files
from anaphor.planning.tools import environment, fetched, tools
from anaphor.stages.fetch import FETCHED

# Each conda file that jobs will use, and the folder that has been built from it, if any.
Environments = Mapping[str, Path | None]

_TRY_GPUS = """
import json, sys
from anaphor.core import errors, gpus
try:
    gpus.refuse_unusable_gpus(sys.argv[1])
except errors.AnaphorError as error:
    print(json.dumps([error.cause, error.cure]))
"""
_NO_NETWORK = ("CondaHTTPError", "CondaSSLError", "OfflineError", "ProxyError")

log = logging.getLogger(__name__)


class Untried(str):
    """A check that could not be made here, and how to make it."""


def check_experiment(plan: Plan, uses_conda: bool, log_file: str) -> bool:
    """Print and log what is missing and what is at fault. Return whether nothing is at fault."""
    files = target_files(plan, EVERYTHING)
    found = [*find_faults(plan, _environments(plan, files) if uses_conda else {})]
    report = f"{preflight(plan, files, uses_conda)}\n{describe_faults(found)}"
    print(report)
    Path(log_file).write_text(f"{report}\n", "utf-8")
    return not any(isinstance(finding, AnaphorError) for finding in found)


def _environments(plan: Plan, files: Sequence[str]) -> Environments:
    """`fetch` has noted where it ran each tool."""
    environments: dict[str, Path | None] = {}
    for tool in tools(plan, files).values():
        file, mark = environment(plan, tool.environment), Path(fetched(plan, tool.id))
        folder = FETCHED.read(mark).get("environment", "") if mark.exists() else ""
        is_built = folder not in ("", sys.prefix) and Path(folder).is_dir()
        environments[file] = Path(folder) if is_built else environments.get(file)
    return environments


def find_faults(plan: Plan, environments: Environments) -> Iterator[AnaphorError | Untried]:
    """Try the GPUs, archives and conda files. `environments` is empty if jobs run in this one."""
    yield from _of_gpus(plan, environments)
    yield from _of_archives(plan)
    for file, folder in environments.items():
        if folder is None:
            yield from _of_conda_file(file)


def describe_faults(found: Sequence[AnaphorError | Untried]) -> str:
    """List the faults, and under them what could not be tried."""
    faults = [f"  {finding}" for finding in found if isinstance(finding, AnaphorError)]
    untried = [f"  {finding}" for finding in found if isinstance(finding, Untried)]
    lines = [f"Faults:{'' if faults else ' none'}", *faults]
    return "\n".join([*lines, "Not tried:", *untried] if untried else lines)


def _of_gpus(plan: Plan, environments: Environments) -> Iterator[AnaphorError | Untried]:
    device = plan.machine.device
    if not plan.machine.uses_gpu:
        return
    if not visible_gpus():
        yield Untried("the GPUs, since none is visible here: run `check` on a node that has one")
        return
    try:
        claimable_gpus(device, plan.machine.gpus)
        if not environments:
            refuse_unusable_gpus(device)
    except AnaphorError as error:
        yield error
    if None in environments.values():
        yield Untried("the GPUs in the missing environments: run `check` again after `fetch`")
    for file, folder in environments.items():
        if folder and any(folder.glob("lib/python*/site-packages/torch")):
            yield from _of_gpus_in(folder, file, device)


def _of_gpus_in(folder: Path, file: str, device: str) -> Iterator[AnaphorError]:
    # Only this package is lent: its neighbours in site-packages would hide the environment's torch.
    with tempfile.TemporaryDirectory() as lent:
        Path(lent, "anaphor").symlink_to(Path(anaphor.__file__).parent)
        command = [str(folder / "bin/python"), "-c", _TRY_GPUS, device]
        variables = {**os.environ, "PYTHONPATH": lent}
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = f"its torch does not start ({done.stderr.strip().rpartition(os.linesep)[2]})"
        yield AnaphorError(cause, f"Delete {folder}, and run `fetch`", file)
    elif done.stdout:
        cause, cure = json.loads(done.stdout.splitlines()[-1])
        yield AnaphorError(cause, cure, file)
    elif done.stderr:
        log.warning("%s: %s", file, done.stderr.strip())


def _of_archives(plan: Plan) -> Iterator[AnaphorError | Untried]:
    patterns: dict[tuple[str | Download, ...], dict[str, None]] = defaultdict(dict)
    corpora = (plan.experiment.corpora[name] for name in plan.corpora)
    for source in (source for corpus in corpora for source in corpus.sources.values()):
        if source.members:
            patterns[source.files].update(dict.fromkeys(source.members))
    for files, members in patterns.items():
        paths = [_copy_at_hand(plan, file) for file in files]
        if absent := [file for file, path in zip(files, paths, strict=True) if not path.exists()]:
            if isinstance(absent[0], Download):
                yield Untried(f"the members of {absent[0].name}: run `check` again after `fetch`")
            continue
        try:
            yield from missing_members(paths, [*members])
        except AnaphorError as error:
            yield error


def _copy_at_hand(plan: Plan, file: str | Download) -> Path:
    path, mirror = Path(plan.files.located(file)), plan.machine.mirror_folder
    if isinstance(file, Download) and mirror and not path.exists():
        copy = in_mirror(file, mirror)
        return copy if copy and copy.name == path.name else path  # not one that is packed again
    return path


def _of_conda_file(file: str) -> Iterator[AnaphorError | Untried]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["conda", "env", "create", "--dry-run", "--json", "--file", file]
        command += ["--prefix", f"{folder}/trial"]
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        except FileNotFoundError:
            yield AnaphorError("conda is not on the PATH", "Install it, such as by Miniforge", file)
            return
    if not done.returncode:
        return
    try:
        answer = json.loads(done.stdout)
    except ValueError:
        answer = {"message": done.stderr}
    if answer.get("exception_name") in _NO_NETWORK:
        yield Untried(f"solving {file}, since conda cannot reach its channels")
    else:
        reason = " ".join(answer.get("message", "").partition("Current channels")[0].split())
        cure = "Change its pins, or leave out what needs it"
        yield AnaphorError(f"conda cannot solve it ({reason:.400})", cure, file)
