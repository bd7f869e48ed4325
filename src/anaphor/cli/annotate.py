"""`anaphor annotate`: the coreference clusters of each document."""

from __future__ import annotations

from enum import Enum
from typing import Annotated

import typer

from anaphor.annotators import ANNOTATORS, Annotator, load_annotator
from anaphor.core.chunks import gather
from anaphor.core.documents import Passage
from anaphor.core.lines import json_line

_DOCUMENTS_AT_ONCE = 64


class TextFormat(str, Enum):
    TEXT = "text"
    CONLL = "conll"


def annotate(
    file: Annotated[
        str, typer.Argument(help="A sentence on each line, and a blank line between documents.")
    ] = "-",
    annotator: Annotated[str, typer.Option(help=f"One of {', '.join(ANNOTATORS)}.")] = "rules",
    annotator_path: Annotated[
        str | None, typer.Option(help="Its model folder, archive, hub name or file of clusters.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The language of the text.")] = "en",
    device: Annotated[str, typer.Option(help="Where a model runs: cpu, cuda, cuda:1.")] = "cpu",
    text_format: Annotated[
        TextFormat, typer.Option("--format", help="With conll, CoNLL is read and written.")
    ] = TextFormat.TEXT,
) -> None:
    """Print the tokens and coreference clusters of each document, as a line of JSON."""
    loaded = load_annotator(annotator, lang, annotator_path, device)
    if text_format is TextFormat.CONLL:
        _annotate_conll(file, loaded)
    else:
        _annotate_text(file, loaded, lang)


def _annotate_text(file: str, annotator: Annotator, lang: str) -> None:
    from anaphor.corpus.one_side import read_sources
    from anaphor.text.tokenizers import load_tokenizer

    tokenizer = load_tokenizer(lang)
    passages = (
        Passage(each.id, [e.tokens for e in tokenizer.tokenize(each.src)], each.speakers)
        for each in read_sources(file, lang)
    )
    for batch in gather(passages, lambda _: 1, _DOCUMENTS_AT_ONCE):
        for passage, clusters in zip(batch, annotator.annotate(batch), strict=True):
            print(json_line({"id": passage.id, "tokens": passage.tokens, "clusters": clusters}))


def _annotate_conll(file: str, annotator: Annotator) -> None:
    from anaphor.annotators.conll import format_conll, read_conll

    for batch in gather(read_conll(file), lambda _: 1, _DOCUMENTS_AT_ONCE):
        results = annotator.annotate([document.passage for document in batch])
        for document, clusters in zip(batch, results, strict=True):
            print(format_conll(document, clusters), end="")
