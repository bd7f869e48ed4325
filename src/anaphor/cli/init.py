"""`anaphor init`: an experiment file for your own corpus."""

from __future__ import annotations

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from anaphor.core.atomic import write_text
from anaphor.core.errors import AnaphorError

Sides = tuple[str, str]


def init(
    file: Annotated[Path, typer.Argument(help="The experiment file to write, such as mine.yaml.")],
    src: Annotated[str, typer.Option(help="The source language, such as en.")],
    tgt: Annotated[str, typer.Option(help="The target language, such as de.")],
    train: Annotated[Sides, typer.Option(metavar="S T", help="The two sides to train on.")],
    valid: Annotated[Sides, typer.Option(metavar="S T", help="The two sides to tune on.")],
    test: Annotated[Sides, typer.Option(metavar="S T", help="The two sides to score on.")],
) -> None:
    """Write a commented experiment for your own corpus, ready for `anaphor run`."""
    from anaphor.experiment.machine import CONFIG_FILE
    from anaphor.experiment.template import draft_experiment

    if file.exists():
        raise AnaphorError("this file exists", "Choose another name, or delete it", file)
    if file.resolve() == CONFIG_FILE.resolve():
        raise AnaphorError("this name is kept for the machine's settings", "Choose another", file)
    write_text(
        file, draft_experiment(file, src, tgt, {"train": train, "valid": valid, "test": test})
    )
    if not CONFIG_FILE.exists():
        write_text(CONFIG_FILE, f"experiment: {json.dumps(str(file), ensure_ascii=False)}\n")
        print(f"Wrote {CONFIG_FILE}, which makes it this folder's default.", file=sys.stderr)
    print(f"Wrote {file}. Next: anaphor run table3 --experiment {shlex.quote(str(file))}")
