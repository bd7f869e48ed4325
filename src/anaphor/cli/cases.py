"""`anaphor cases`: the words of a parallel corpus that need context."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from anaphor.cli.options import Columns, column_labels
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import json_line

if TYPE_CHECKING:
    from anaphor.analysis.cases import CorpusCases

log = logging.getLogger(__name__)


def cases(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH [PATH]", help="A file, folder or archive, or the source and the target."
        ),
    ],
    *,
    src: Annotated[str, typer.Option(help="The source language, such as en.")],
    tgt: Annotated[str, typer.Option(help="The target language, such as de.")],
    format_name: Annotated[
        str | None, typer.Option("--format", help="As for `inspect`; detected if not given.")
    ] = None,
    columns: Columns = None,
    words: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your own list of the target's words.")
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="SUITE", help="Write a suite that `contrast` reads.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each case as JSON.")] = False,
) -> None:
    """Find the words that an earlier sentence decides, and say how dense they are."""
    from anaphor.analysis.cases import FARTHEST_CUE, CorpusCases
    from anaphor.corpus.sources import Source, read_source
    from anaphor.corpus.suites.stored import write_suite

    source = Source(tuple(paths), format_name, columns=column_labels(columns))
    found = CorpusCases([*read_source(source, paths, src, tgt)], src, tgt, words)
    for line in map(json_line, found.records()) if as_json else _summary(found):
        print(line)
    if out:
        if not (examples := [*found.examples()]):
            raise AnaphorError(
                f"no case has a wrong word to set against it, and a cue within {FARTHEST_CUE} "
                "sentences, so no suite was written",
                "Give more text, in whole documents",
            )
        write_suite(out, examples)
        log.info(f"{out} has {len(examples):,} of the {len(found.cases):,} cases")


def _summary(found: CorpusCases) -> Iterator[str]:
    sentences, records = len(found.segments.sources), [*found.records()]
    yield f"{sentences:,} sentences in {len(found.segments.documents):,} document(s)"
    yield f"{'kind':<10}{'cases':>8}{'in 1,000 sentences':>20}  the first"
    for kind in found.kinds:
        of_kind = [record for record in records if record["kind"] == kind]
        example = "sentence {sentence}: {word}, after {cue_target} in sentence {cue_sentence}"
        first = example.format(**of_kind[0]) if of_kind else ""
        density = 1000 * len(of_kind) / sentences
        yield f"{kind:<10}{len(of_kind):>8,}{density:>20.1f}  {first}".rstrip()
