"""`anaphor init`: an experiment file for your own corpus."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.options import Columns, column_labels
from anaphor.core.atomic import write_text
from anaphor.core.errors import AnaphorError

_SPLITS = ("--train", "--valid", "--test")


def with_repeated_options(arguments: list[str]) -> list[str]:
    """An option takes a fixed number of words, so `--train A B` becomes `--train A --train B`."""
    words: list[str] = []
    for word in arguments:
        follows_a_split = len(words) > 1 and words[-2] in _SPLITS
        may_be_a_side = not word.startswith("-") and not word.endswith((".yaml", ".yml"))
        # A third word is a file of ids, or else the new experiment's name.
        if (
            follows_a_split
            and may_be_a_side
            and (words[-4:-3] != words[-2:-1] or Path(word).exists())
        ):
            words.append(words[-2])
        words.append(word)
    return words


def init(
    file: Annotated[Path, typer.Argument(help="The experiment file to write, such as mine.yaml.")],
    src: Annotated[str, typer.Option(help="The source language, such as en.")],
    tgt: Annotated[str, typer.Option(help="The target language, such as de.")],
    train: Annotated[
        list[str], typer.Option(metavar="PATH [PATH]", help="A corpus, or its two sides.")
    ],
    valid: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH [PATH]", help="To tune on; else some documents of --train."),
    ] = None,
    test: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH [PATH]", help="To score on; else some documents of --train."),
    ] = None,
    columns: Columns = None,
    backbone: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A pretrained model to start from.")
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(min=1, help="Shorten the run to about this time on this machine."),
    ] = None,
) -> None:
    """Write a commented experiment for your own corpus, ready for `anaphor run`."""
    from anaphor.corpus.sources import Source
    from anaphor.experiment.init.draft import draft_experiment
    from anaphor.experiment.machine import CONFIG_FILE

    if file.exists():
        raise AnaphorError("this file exists", "Choose another name, or delete it", file)
    if file.resolve() == CONFIG_FILE.resolve():
        raise AnaphorError("this name is kept for the machine's settings", "Choose another", file)
    # A file that holds both sides may be named for each.
    sources = {
        split: Source(tuple(dict.fromkeys(paths)), columns=column_labels(columns))
        for split, paths in {"train": train, "valid": valid, "test": test}.items()
        if paths
    }
    write_text(file, draft_experiment(file, src, tgt, sources, backbone, minutes))
    if not CONFIG_FILE.exists():
        write_text(CONFIG_FILE, f"experiment: {json.dumps(str(file), ensure_ascii=False)}\n")
        print(f"Wrote {CONFIG_FILE}, which makes it this folder's default.", file=sys.stderr)
    command = shlex.join(["anaphor", "run", "table3", "report-built", "--experiment", str(file)])
    print(f"Wrote {file}. Next: {command}")
