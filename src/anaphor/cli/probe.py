"""`anaphor probe`: one model with true, absent and swapped context."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.compare import show
from anaphor.cli.options import engine_options
from anaphor.engines.options import Options

log = logging.getLogger(__name__)


@engine_options()
def probe(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="A parallel corpus.")],
    *,
    options: Options,
    src: Annotated[str, typer.Option(help="The source's language.")],
    tgt: Annotated[str, typer.Option(help="The references' language.")],
    limit: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="A seeded sample of so many sentences.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the tables and report.html there.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Find out whether a model uses its context, and whether that helps."""
    from anaphor.corpus.sources import read_corpus

    corpus = read_corpus(*paths, src=src, tgt=tgt)  # first, so that a wrong file fails at once
    from anaphor.analysis.probe import Probe, sample_documents
    from anaphor.engines.opening import open_engine

    engine = open_engine(options, default_context=1)
    found = Probe.run(engine, sample_documents(corpus, limit), src, tgt)
    named = {
        "prompt": options.prompt and Path(options.prompt).name,
        "beam": options.beam,
        "precision": options.precision,
        "reranker": options.reranker and Path(options.reranker).name,
    }
    changes = ", ".join(f"{name} {value}" for name, value in named.items() if value)
    about = f"{Path(options.model).name} read up to {engine.reach[0]} earlier sentence(s), with "
    about += (
        f"{changes}, and otherwise its defaults." if changes else "its default search and prompt."
    )
    if as_json:
        log.info(found.verdict())
    domains = [""] * len(found.comparison.documents)
    show(found.comparison, domains, out, as_json, verdict=found.verdict(), about=about)
