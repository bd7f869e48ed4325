"""`anaphor translate`: one line out for each line in."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import groupby, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anaphor.cli.options import (
    Beam,
    Context,
    Device,
    Model,
    PromptFile,
    Reranker,
    Server,
    Src,
    Tgt,
    WholeDocuments,
)
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import json_line, read_lines
from anaphor.core.settings import Mode
from anaphor.engines.engine import Options, Translation

if TYPE_CHECKING:
    from anaphor.analysis.translator import Translator


def translate(
    file: Annotated[
        str, typer.Argument(help="A sentence on each line, and a blank line between documents.")
    ] = "-",
    *,
    model: Model,
    src: Src = None,
    tgt: Tgt = None,
    context: Context = None,
    server: Server = None,
    prompt: PromptFile = None,
    whole_documents: WholeDocuments = False,
    reranker: Reranker = None,
    beam: Beam = None,
    mode: Annotated[
        Mode | None,
        typer.Option(help="Translate each window whole, or go on from the earlier translations."),
    ] = None,
    rerank: Annotated[
        bool, typer.Option("--rerank", help="Rerank the beam with the coreference head.")
    ] = False,
    rescore: Annotated[
        bool, typer.Option("--rescore", help="Rerank, and use the head inside the search too.")
    ] = False,
    clusters: Annotated[
        Path | None, typer.Option(help="The input's clusters, in place of the model's annotator.")
    ] = None,
    batch_tokens: Annotated[
        int | None, typer.Option(min=1, help="Changes only speed and memory.")
    ] = None,
    device: Device = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print text and score.")] = False,
) -> None:
    """Translate documents with any model."""
    from anaphor.analysis.translator import Translator

    translator = Translator(
        model,
        device=device,
        clusters=clusters,
        src=src,
        tgt=tgt,
        context=context,
        server=server,
        prompt=prompt,
        reranker=reranker,
        whole_documents=whole_documents,
    )
    lines, ahead = tee(_checked_lines(file, translator))
    texts = (run for is_text, run in groupby(ahead, bool) if is_text)
    translations = translator.stream(texts, Options(beam, mode, rerank, rescore, batch_tokens))
    if _can_be_read_twice(file):
        deque(_checked_lines(file, translator), maxlen=0)  # a bad line is refused before any work
    for line in lines:
        result = next(translations) if line else Translation("", None)
        text, score = result.text, result.score and round(result.score, 4)
        print(json_line({"text": text, "score": score}) if as_json else text, flush=True)
    next(translations, None)  # its warnings come at its end


def _checked_lines(file: str, translator: Translator) -> Iterator[str]:
    for number, line in enumerate(map(str.strip, read_lines(file)), start=1):
        try:
            translator.engine.check_sentence(line)
        except AnaphorError as error:
            name = "<stdin>" if file == "-" else file
            raise AnaphorError(error.cause, error.cure, name, number) from error
        yield line


def _can_be_read_twice(file: str) -> bool:
    """On some systems, opening /dev/stdin again goes on from where the last reader stopped."""
    return file != "-" and Path(file).is_file() and not file.startswith(("/dev/stdin", "/dev/fd/"))
