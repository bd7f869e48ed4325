"""`anaphor contrast`: how often a model prefers the right translation to the wrong ones."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from anaphor.cli.translate import Model, Src, Tgt
from anaphor.core.lines import json_line


def contrast(
    *,
    model: Model,
    src: Src = None,
    tgt: Tgt = None,
    suite: Annotated[
        list[Path], typer.Option(help="The suite's file or folder. Repeat it for several files.")
    ],
    rerank: Annotated[
        bool, typer.Option("--rerank", help="Add the coreference head's score.")
    ] = False,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a trained model on a contrastive suite."""
    from anaphor.corpus.suites import read_suite

    examples = read_suite(suite)  # before torch is imported, so that a wrong file fails at once
    from anaphor.analysis.contrast import score_suite
    from anaphor.analysis.translator import Translator

    translator = Translator(model, device=device, src=src, tgt=tgt)
    whole, by_distance = score_suite(translator, examples, rerank=rerank)
    if as_json:
        result: dict[str, Any] = asdict(whole)
        if by_distance:
            result["by_distance"] = {key: asdict(part) for key, part in by_distance.items()}
        print(json_line(result))
        return
    print("distance  accuracy  chance  examples")
    for distance, part in [("all", whole), *by_distance.items()]:
        print(f"{distance:>8}  {part.accuracy:8.1f}  {part.chance:6.1f}  {part.examples:8}")
