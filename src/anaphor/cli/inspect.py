"""`anaphor inspect`: what a parallel corpus holds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import typer

from anaphor.cli.options import Columns, column_labels
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import json_line
from anaphor.corpus.readers.formats import READERS


def inspect(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH [PATH]",
            help="A file, folder or archive, or the source and the target; - is standard input.",
            show_default=False,
        ),
    ] = None,
    *,
    src: Annotated[str, typer.Option(help="The source language, such as en.")],
    tgt: Annotated[str, typer.Option(help="The target language, such as de.")],
    format_name: Annotated[
        str | None, typer.Option("--format", help=f"Detected if not given: {', '.join(READERS)}.")
    ] = None,
    columns: Columns = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH", help="Count the overlap with this split. Repeat it for a second file."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
    dump: Annotated[
        bool, typer.Option("--dump", help="Print each document as a line of JSON instead.")
    ] = False,
) -> None:
    """Count a parallel corpus, and look for empty, repeated and misaligned lines."""
    from anaphor.corpus.sources import Source, open_source, read_source

    if dump and (as_json or against):
        raise AnaphorError("--dump prints no counts", "Use it without --json and --against")
    paths = paths or ["-"]
    source = Source(tuple(paths), format_name, columns=column_labels(columns))
    with open_source(source, paths, src, tgt) as (name, documents):
        if dump:
            for document in documents:
                record = {"id": document.id, "src": document.src, "tgt": document.tgt}
                speakers = {"speakers": document.speakers} if document.speakers else {}
                print(json_line(record | speakers))
            return
        from anaphor.corpus.inspection import inspect_corpus

        other = (
            read_source(replace(source, files=tuple(against)), against, src, tgt)
            if against
            else None
        )
        report = {"format": name, **inspect_corpus(documents, other)}
    if as_json:
        print(json_line(report))
    else:
        for label, value in _summary(report, src, tgt):
            print(f"{label:<22}{value}")


def _summary(report: dict[str, Any], src: str, tgt: str) -> Iterator[tuple[str, str]]:
    yield "format", report["format"]
    empty = report["empty"]["documents"]
    yield "documents", f"{report['documents']:,}" + (f" ({empty:,} are empty)" if empty else "")
    context = report["context_sentences"]
    yield (
        "sentences",
        f"{report['sentences']:,}" + (f" ({context:,} are context)" if context else ""),
    )
    labels = ("sentences a document", f"characters, {src}", f"characters, {tgt}")
    for label, spread in zip(labels, report["lengths"].values(), strict=True):
        yield label, ", ".join(f"{name} {value:.10g}" for name, value in spread.items())
    yield "empty sentences", f"{src} {report['empty']['src']:,}, {tgt} {report['empty']['tgt']:,}"
    yield "duplicate pairs", f"{report['duplicates']:,}"
    labels_of_faults = {"odd_lengths": "pairs of odd length", "shifted": "pairs maybe shifted"}
    for key, label in labels_of_faults.items():
        found = report["misalignment"][key]
        first = " (first: document {document}, sentence {sentence})"
        yield (
            label,
            f"{found['count']:,}" + (first.format(**found["first"][0]) if found["first"] else ""),
        )
    if overlap := report.get("overlap"):
        yield "in the other split", f"{overlap['sources']:,} sources, {overlap['pairs']:,} pairs"
