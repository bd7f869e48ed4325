"""Where a report comes from: the code, the settings, the data, the packages and the time."""

import csv
import platform
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from importlib.metadata import PackageNotFoundError, version
from itertools import product
from pathlib import Path
from typing import Any

from anaphor import __version__
from anaphor.core.digests import file_digest
from anaphor.core.yaml_files import yaml_text
from anaphor.experiment.machine import workflow_folder
from anaphor.experiment.schema import READ_SPLITS
from anaphor.planning.plan import Plan
from anaphor.planning.targets import exhibits
from anaphor.report.html.privacy import shareable
from anaphor.report.targets import TARGETS

_PACKAGES = "torch numpy scipy sacrebleu tokenizers transformers spacy eflomal snakemake matplotlib"


def origin_of(plan: Plan, corpora: Sequence[str]) -> dict[str, Any]:
    """Return what a page says of itself. `corpora` are those that its tables used."""
    unused = {"corpora": {*plan.experiment.corpora} - {*corpora}}
    settings = plan.experiment.model_dump(mode="json", exclude_none=True, exclude=unused)
    return {
        "facts": {
            "Command": _command(plan),
            "Corpora": ", ".join(corpora),
            "Code": code_version(workflow_folder()),
            "Made": f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M} UTC",
            "Made on": f"{platform.system()} {platform.machine()}, "
            f"Python {platform.python_version()}",
            "Packages": ", ".join(_package_versions()),
        },
        "settings": yaml_text(shareable(settings)),
        "checksums": dict(_checksums(plan, corpora)),
        "job_seconds": job_seconds(Path(plan.paths.benchmark("job")).parent),
    }


def code_version(folder: Path) -> str:
    """Name the commit of a checkout, or else the release."""

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode().strip()

    # Without this test, git would find a user's own repository around an installed package.
    if (folder / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            dirty = git("status", "--porcelain", "--", ".", ":(exclude)results")
            state = "with uncommitted changes" if dirty else "clean"
            return f"commit {git('rev-parse', 'HEAD')}, {state}"
    return f"anaphor {__version__}"


def job_seconds(folder: Path) -> dict[str, list[float]]:
    """Return the wall time of the jobs that Snakemake has timed, by kind and the longest first."""
    seconds = defaultdict(list)
    for path in sorted(folder.rglob("*.tsv")):
        # A job that was killed can leave an empty or cut file.
        with (
            path.open(encoding="utf-8") as file,
            suppress(StopIteration, KeyError, TypeError, ValueError),
        ):
            took = float(next(csv.DictReader(file, delimiter="\t"))["s"])
            kind = path.name.partition(".")[0]
            seconds[
                "tables, figures and report"
                if kind in TARGETS or kind.startswith("table-")
                else kind
            ].append(took)
    return dict(sorted(seconds.items(), key=lambda kind: -sum(kind[1])))


def _command(plan: Plan) -> str:
    """Return one that builds the same page."""
    machine, file = plan.machine, Path(plan.machine.experiment).name
    chosen = {key: getattr(machine, key) for key in ("corpora", "systems", "seeds")}
    config = [f"{key}={','.join(map(str, values))}" for key, values in chosen.items() if values]
    only_built = plan.target and plan.targets[plan.target].only_built
    targets = [*(exhibits(plan, plan.target) if only_built else ()), plan.target or "report"]
    options = ["--", "--config", *config] if config else []
    return shlex.join(["anaphor", "run", *targets, "--experiment", file, *options])


def _package_versions() -> Iterator[str]:
    for name in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            yield f"{name} {version(name)}"


def _checksums(plan: Plan, corpora: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield those of the documents as they were read, then of the downloads that are here."""
    for corpus, split in product(corpora, READ_SPLITS):
        if (path := Path(plan.paths.documents(corpus, split))).is_file():
            yield f"{corpus}, {split}", f"sha256 {file_digest(path)}"
    used = (download for corpus in corpora for download in plan.files.published_files(corpus))
    for name, download in {download.name: download for download in used}.items():
        if not (path := Path(plan.files.download_path(name))).is_file():
            continue
        if download.git_blob:
            yield name, f"git blob {download.git_blob}"
        else:
            digest = download.sha256 if isinstance(download.sha256, str) else file_digest(path)
            yield name, f"sha256 {digest}"
