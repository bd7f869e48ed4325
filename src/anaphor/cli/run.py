"""`anaphor run`: build targets of the workflow, and show the results."""

import argparse
import contextlib
import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from anaphor.core.errors import AnaphorError, require, suggest

_DATA_TARGETS = ("check", "fetch", "prepare", "train_s2e")
# Snakemake's dry run, also among other short flags as in -np, and its queries.
_BUILDS_NOTHING = re.compile(
    r"-[pkfF]*n[pkfFq]*|-[lSD]|--(dry-?run|unlock|lint|list.*|[\w-]*(dag|graph|summary))(=.*)?"
)


def run(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="TARGET... [-- SNAKEMAKE OPTIONS]",
            help="Such as table3, figure1, reproduce-all, or a file under results/.",
        ),
    ],
    experiment: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="That of config.yaml, or else demo.")
    ] = None,
    workdir: Annotated[Path, typer.Option(help="Where config.yaml and results/ are.")] = Path(),
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Show the output of Snakemake and of its jobs.")
    ] = False,
    plain_jobs: Annotated[
        bool, typer.Option("--plain-jobs", help="Start a new Python for each job, which is slower.")
    ] = False,
) -> None:
    """Build tables and figures, with all the data and models that they need."""
    from anaphor.planning.launcher import run_workflow
    from anaphor.planning.targets import EVERYTHING, products, target_files
    from anaphor.report.targets import load_plan

    require("snakemake", "The workflow needs Python 3.11 or later")
    targets, options, config = _split(arguments)
    if experiment:
        config["experiment"] = (
            str(Path(experiment).resolve()) if Path(experiment).is_file() else experiment
        )
    if mirror := os.environ.get("ANAPHOR_MIRROR"):
        os.environ["ANAPHOR_MIRROR"] = str(Path(mirror).expanduser().resolve())
    workdir.mkdir(parents=True, exist_ok=True)
    for folder in (workdir, workdir / "results", workdir / ".snakemake"):
        if folder.exists() and not os.access(folder, os.W_OK):
            cure = "Change its permissions, or give --workdir"
            raise AnaphorError("this folder cannot be written to", cure, folder.resolve())
    with contextlib.chdir(workdir):
        plan = load_plan(config)
        plan.files.check(plan.main_corpora)
        shown: dict[str, dict[str, str]] = {}
        for target in targets:
            if target == EVERYTHING or target in plan.targets:
                target_files(plan, target)  # refuses a target that this experiment cannot build
                shown |= products(plan, target)
            elif target not in _DATA_TARGETS and "/" not in target:
                cure = suggest(target, [EVERYTHING, *plan.targets, *_DATA_TARGETS])
                raise AnaphorError(f"unknown target '{target}'", cure)
    if config:
        options += ["--config", *map("=".join, config.items())]
    status = run_workflow(targets, options, workdir, verbose, plain_jobs)
    if status or any(map(_BUILDS_NOTHING.fullmatch, options)):
        raise typer.Exit(status)
    for name, files in shown.items():
        if "md" in files and (table := workdir / files["md"]).exists():
            print(f"\n{table.read_text('utf-8')}")
        print(f"{name}: {', '.join(str(workdir / path) for path in files.values())}")


def _split(arguments: Sequence[str]) -> tuple[list[str], list[str], dict[str, str]]:
    """Return targets, Snakemake's options, and apart from them what `--config` sets."""
    targets = list(takewhile(lambda word: not word.startswith("-"), arguments))
    if not targets:
        raise AnaphorError("no target is named", "Put targets first, as in: run table3 -- -n")
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parsed, options = parser.parse_known_args(arguments[len(targets) :])
    return targets, options, dict(setting.partition("=")[::2] for setting in parsed.config)
