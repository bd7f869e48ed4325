"""`anaphor contrast`: how often a system gets right what only the context can tell."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.options import engine_options
from anaphor.core.atomic import refuse_input, write_text
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import json_line
from anaphor.engines.options import Options

log = logging.getLogger(__name__)


@engine_options("rerank")
def contrast(
    *,
    suite: Annotated[
        list[Path], typer.Option(help="The suite's file or folder. Repeat it for several files.")
    ],
    model: Annotated[str | None, typer.Option(help="As for `translate`.")] = None,
    options: Options,
    hyp: Annotated[str | None, typer.Option(help="Or a translation of each example.")] = None,
    lang: Annotated[str | None, typer.Option(help="Their language.")] = None,
    scores: Annotated[
        str | None, typer.Option(help="Or a score for each candidate, higher for a better one.")
    ] = None,
    inputs: Annotated[
        bool, typer.Option("--inputs", help="Or print what to translate or score, as JSON Lines.")
    ] = False,
    generative: Annotated[
        bool, typer.Option("--generative", help="Judge translations, and not scores.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="A seeded sample of so many examples.")
    ] = None,
    failures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the failed examples there.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score any system on a suite of examples that need their context."""
    from anaphor.analysis.contrast import GenerativeSuite, open_suite
    from anaphor.engines.opening import open_engine
    from anaphor.report.contrast import accuracy_table

    if sum(map(bool, (model, hyp, scores, inputs))) != 1:
        raise AnaphorError(
            "it takes exactly one thing to judge", "Give one of --model, --hyp, --scores, --inputs"
        )
    generative = generative or bool(hyp or options.server)
    examples = open_suite(suite, limit, lang or options.tgt, generative=generative)
    if scores and isinstance(examples, GenerativeSuite):
        raise AnaphorError("this judges translations, and takes no scores", "Give --hyp or --model")
    if inputs:
        for record in examples.inputs():
            print(json_line(record))
        return
    if failures:
        refuse_input(failures)  # before the long work
    if model:
        engine = open_engine(options)
        if options.context is None and not any(engine.reach):
            log.warning("the model reads no context; a pretrained one gets it with --context 1")
        found = examples.judge_engine(engine)
    else:
        found = examples.judge_file(str(hyp or scores))
    if failures:
        write_text(failures, "".join(f"{json_line(failure)}\n" for failure in found.failures))
    print(json_line(found.summary) if as_json else accuracy_table(found.summary))
