"""`anaphor translate`: one line out for each line in."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import json_line, read_lines


def translate(
    file: Annotated[
        str, typer.Argument(help="A sentence on each line, and a blank line between documents.")
    ] = "-",
    *,
    model: Annotated[Path, typer.Option(help="A model folder, from results/*/models/.")],
    beam: Annotated[
        int | None, typer.Option(min=1, max=1000, help="The model's own by default.")
    ] = None,
    rerank: Annotated[
        bool, typer.Option("--rerank", help="Rerank the beam with the coreference head.")
    ] = False,
    clusters: Annotated[
        Path | None, typer.Option(help="The input's clusters, in place of the model's annotator.")
    ] = None,
    batch_tokens: Annotated[
        int | None, typer.Option(min=1, help="Changes only speed and memory.")
    ] = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print text and score.")] = False,
) -> None:
    """Translate documents with a trained model."""
    from anaphor.pipeline.stages.encode import SentenceTooLongError
    from anaphor.pipeline.translator import Translator

    translator = Translator(model, device=device, clusters=clusters)
    lines = [line.strip() for line in read_lines(file)]
    documents = [list(run) for is_text, run in groupby(lines, bool) if is_text]
    try:
        results = translator.translate(
            documents, beam=beam, rerank=rerank, batch_tokens=batch_tokens
        )
    except SentenceTooLongError as error:
        numbers = [number for number, line in enumerate(lines, start=1) if line]
        name = "<stdin>" if file == "-" else file
        raise AnaphorError(error.cause, error.cure, name, numbers[error.sentence]) from error

    translations = (translation for document in results for translation in document)
    for line in lines:
        result = next(translations) if line else None
        text, score = (result.text, round(result.score, 4)) if result else ("", None)
        print(json_line({"text": text, "score": score}) if as_json else text)
