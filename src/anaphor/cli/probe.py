"""`anaphor probe`: one model with true, absent, swapped and repeated context."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.compare import show
from anaphor.cli.options import engine_options
from anaphor.core.atomic import write_text
from anaphor.core.lines import json_line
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
    cases: Annotated[
        bool, typer.Option("--cases", help="Take only sentences with a case of gender or register.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the tables, report.html and verdict.json there."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Find out whether a model uses its context, and whether that helps."""
    from anaphor.corpus.sources import read_corpus

    corpus = read_corpus(*paths, src=src, tgt=tgt)  # first, so that a wrong file fails at once
    from anaphor.analysis.probe import probe_model
    from anaphor.report.comparison.summary import refuse_overwriting

    if out:
        refuse_overwriting(out, {})
    probed = probe_model(options, corpus, limit, cases)
    verdict, domains = probed.verdict, [""] * len(probed.documents)
    if as_json:
        log.info(verdict.text)
    about = _settings_in_words(options, probed.reach)
    show(probed.comparison, domains, out, as_json, verdict=verdict.text, about=about)
    if out:
        answers = {"uses_context": verdict.uses_context, "helps": verdict.helps}
        write_text(out / "verdict.json", f"{json_line(answers)}\n")


def _settings_in_words(options: Options, reach: tuple[int, int]) -> str:
    named = {
        "prompt": options.prompt and Path(options.prompt).name,
        "request": options.request and json_line(options.request),
        "beam": options.beam,
        "precision": options.precision,
        "reranker": options.reranker and Path(options.reranker).name,
    }
    changes = ", ".join(f"{name} {value}" for name, value in named.items() if value)
    settings = f"{changes}, and otherwise its defaults" if changes else "its default settings"
    sides = [f"{n} {side}" for n, side in zip(reach, ("earlier", "later"), strict=True) if n]
    reads = f" It reads up to {' and '.join(sides)} sentence{'s' * (sum(reach) > 1)}."
    return f"{Path(options.model).name} ran with {settings}.{reads * any(reach)}"
