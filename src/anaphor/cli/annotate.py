"""`anaphor annotate`: the coreference clusters of each document."""

import sys
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import typer

from anaphor.annotators import ANNOTATORS, Annotator
from anaphor.annotators.loading import load_annotator
from anaphor.annotators.marked_text import marked_lines
from anaphor.cli.options import Trust
from anaphor.core.chunks import gather
from anaphor.core.documents import Clusters, Sentence
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import json_line
from anaphor.engines.options import Options

Resolved = Iterator[tuple[str, Sequence[Sentence], Clusters]]

_DOCUMENTS_AT_ONCE = 64


def annotate(
    file: Annotated[
        str, typer.Argument(help="A sentence on each line, and a blank line between documents.")
    ] = "-",
    annotator: Annotated[str, typer.Option(help=f"One of {', '.join(ANNOTATORS)}.")] = "rules",
    annotator_path: Annotated[
        str | None, typer.Option(help="Its model folder, archive, hub name or file of clusters.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Ask this model's coreference head, not an annotator."),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(help="The language of the text: the model's, or else en.")
    ] = None,
    device: Annotated[str, typer.Option(help="Where a model runs: cpu, cuda, cuda:1.")] = "cpu",
    text_format: Annotated[
        Literal["text", "conll"],
        typer.Option("--format", help="With conll, CoNLL is read and written."),
    ] = "text",
    marked: Annotated[
        bool | None,
        typer.Option("--marked/--json", help="By default, marked in a terminal, and else JSON."),
    ] = None,
    trust: Trust = [],  # noqa: B006
) -> None:
    """Print each document with its coreference clusters marked, or as a line of JSON."""
    if model and (annotator != "rules" or annotator_path or text_format == "conll"):
        raise AnaphorError(
            "a model's head takes the annotator's place, and reads only plain text",
            "Leave out --model, or else --annotator, --annotator-path and --format",
        )
    if model:
        documents = _by_head(file, Options(model, lang, device=device, trust=trust))
    else:
        loaded = load_annotator(annotator, lang or "en", annotator_path, device)
        if text_format == "conll":
            _annotate_conll(file, loaded)
            return
        documents = _by_annotator(file, loaded, lang or "en")
    for number, (name, sentences, clusters) in enumerate(documents):
        if sys.stdout.isatty() if marked is None else marked:
            print("\n" if number else "", "\n".join(marked_lines(sentences, clusters)), sep="")
        else:
            tokens = [token for sentence in sentences for token in sentence.tokens]
            print(json_line({"id": name, "tokens": tokens, "clusters": clusters}))


def _by_head(file: str, options: Options) -> Resolved:
    from anaphor.analysis.head_clusters import HeadResolver
    from anaphor.corpus.one_side import read_sources

    resolver = HeadResolver(options)
    for document in read_sources(file, resolver.lang):
        yield document.id, resolver.tokenizer.tokenize(document.src), resolver.clusters(document)


def _by_annotator(file: str, annotator: Annotator, lang: str) -> Resolved:
    from anaphor.corpus.one_side import read_sources
    from anaphor.text.tokenized import TokenizedDocument
    from anaphor.text.tokenizers.registry import load_tokenizer

    tokenizer = load_tokenizer(lang)
    documents = (
        TokenizedDocument(raw.id, tokenizer.tokenize(raw.src), speakers=raw.speakers)
        for raw in read_sources(file, lang)
    )
    for batch in gather(documents, lambda _: 1, _DOCUMENTS_AT_ONCE):
        results = annotator.annotate([document.passage() for document in batch])
        for document, clusters in zip(batch, results, strict=True):
            yield document.id, document.sentences, clusters


def _annotate_conll(file: str, annotator: Annotator) -> None:
    from anaphor.annotators.conll.documents import format_conll, read_conll

    for batch in gather(read_conll(file), lambda _: 1, _DOCUMENTS_AT_ONCE):
        results = annotator.annotate([document.passage for document in batch])
        for document, clusters in zip(batch, results, strict=True):
            print(format_conll(document, clusters), end="")
