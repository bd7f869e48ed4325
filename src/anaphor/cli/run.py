"""`anaphor run`: build targets of the workflow, and show the results."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from anaphor.core.errors import AnaphorError, suggest

_EVERYTHING = "reproduce-all"
_OTHER_TARGETS = (_EVERYTHING, "prepare", "train_s2e")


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
) -> None:
    """Build tables and figures, with all the data and models that they need."""
    from anaphor.pipeline.plan import Plan
    from anaphor.pipeline.workflow import snakemake
    from anaphor.report import target_files

    targets, options, config = _split(arguments)
    if experiment:
        config["experiment"] = (
            str(Path(experiment).resolve()) if Path(experiment).is_file() else experiment
        )
    if mirror := os.environ.get("ANAPHOR_MIRROR"):
        os.environ["ANAPHOR_MIRROR"] = str(Path(mirror).expanduser().resolve())
    workdir.mkdir(parents=True, exist_ok=True)
    with _inside(workdir):
        plan = Plan(config)
        plan.check_files()
    files = target_files(plan.paths)
    for target in targets:
        if target not in (*files, *_OTHER_TARGETS) and "/" not in target:
            raise AnaphorError(
                f"unknown target '{target}'", suggest(target, [*files, *_OTHER_TARGETS])
            )

    with snakemake(targets, config, options, workdir) as process:
        pass
    if process.returncode:
        raise typer.Exit(process.returncode)
    for target, paths in files.items():
        if target in targets or _EVERYTHING in targets:
            _show(target, [workdir / path for path in paths])


def _split(arguments: Sequence[str]) -> tuple[list[str], list[str], dict[str, str]]:
    """Return targets, Snakemake's options, and apart from them what `--config` sets."""
    targets = list(takewhile(lambda word: not word.startswith("-"), arguments))
    options, config, in_config = [], {}, False
    for word in arguments[len(targets) :]:
        if word.startswith("-"):
            in_config = word in ("--config", "-C")
        elif in_config:
            key, _, config[key] = word.partition("=")
        if not in_config:
            options.append(word)
    return targets, options, config


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def _show(target: str, paths: list[Path]) -> None:
    if not all(path.exists() for path in paths):  # as after a dry run
        return
    for path in paths:
        if path.suffix == ".md":
            print(f"\n{path.read_text('utf-8')}")
    print(f"{target}: {', '.join(map(str, paths))}")
