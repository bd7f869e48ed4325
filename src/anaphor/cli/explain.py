"""`anaphor explain`: which words of a translation the context decided."""

from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.options import engine_options
from anaphor.core.atomic import refuse_input, write_text
from anaphor.core.lines import json_line
from anaphor.engines.options import Options


@engine_options()
def explain(
    file: Annotated[
        str, typer.Argument(help="A sentence on each line, and a blank line between documents.")
    ] = "-",
    *,
    options: Options,
    out: Annotated[Path | None, typer.Option(metavar="PAGE", help="Write a page too.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Translate, and show the words that depend on the context, with what decided them."""
    from anaphor.corpus.one_side import read_sources

    documents = [*read_sources(file, options.src or "en")]
    if out:
        refuse_input(out)  # before the long work
    from anaphor.analysis.explain import explain as explain_documents
    from anaphor.engines.opening import open_engine

    engine, sentences = open_engine(options, default_context=1), []
    for sentence in explain_documents(engine, documents):
        sentences.append(sentence)
        words = [
            {k: getattr(w, k) for k in ("word", "without_context", "cues")} for w in sentence.words
        ]
        reasons = (
            f"  “{w.word}”, not “{w.without_context}”, given: {', '.join(w.cues) or '–'}"
            for w in sentence.words
        )
        text = "\n".join([sentence.text, *reasons])
        print(json_line({"text": sentence.text, "words": words}) if as_json else text, flush=True)
    if out:
        from anaphor.report.html.rendering import render

        page = render("explanation.html", model=Path(options.model).name, sentences=sentences)
        write_text(out, page)
