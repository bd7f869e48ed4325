"""`anaphor score`: metrics of translations, and whether they differ from a baseline's."""

from __future__ import annotations

import json
from typing import Annotated, Any

import typer

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines


def score(
    more_metrics: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    *,
    hyp: Annotated[str, typer.Option(help="Detokenised translations, one on each line.")],
    ref: Annotated[str, typer.Option(help="The references, line for line.")],
    lang: Annotated[str, typer.Option(help="Their language, which chooses BLEU's tokenizer.")],
    src: Annotated[
        str | None, typer.Option(help="The sources, for metrics that read them.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="Other translations, to test the difference against.")
    ] = None,
    metrics: Annotated[
        list[str] | None, typer.Option(metavar="M...", help="bleu and chrf by default.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score translations against references."""
    from anaphor.evaluation import METRICS, count_segments
    from anaphor.evaluation.metric import Segments
    from anaphor.evaluation.significance import paired_bootstrap

    # An option takes one word, so the later names in `--metrics A B` arrive as arguments.
    if more_metrics and not metrics:
        raise AnaphorError(f"'{more_metrics[0]}' follows no option", "See: anaphor score --help")
    names = ",".join([*(metrics or ["bleu", "chrf"]), *(more_metrics or [])]).split(",")
    lines = _aligned_sentences([path for path in (ref, hyp, src, baseline) if path])
    results: dict[str, dict[str, Any]] = {}
    for name in names:
        metric, sources = METRICS[name], lines[src] if src else ()
        counted = count_segments(name, Segments(lines[hyp], lines[ref], lang, sources))
        results[name] = {
            "value": metric.value(counted),
            "signature": counted.signature,
            "p_value": None,
        }
        if baseline:
            other = count_segments(name, Segments(lines[baseline], lines[ref], lang, sources))
            results[name]["p_value"] = paired_bootstrap(counted.counts, other.counts, metric.score)
            results[name]["baseline"] = metric.value(other)

    if as_json:
        print(json.dumps(results))
        return
    for name, result in results.items():
        test = "  baseline {baseline:.2f}  p = {p_value:.3f}".format(**result) if baseline else ""
        print(f"{name} {result['value']:.2f}{test}  {result['signature']}")


def _aligned_sentences(paths: list[str]) -> dict[str, list[str]]:
    """Return the sentences of each file. A line that is blank in all of them is no sentence."""
    files = {path: [line.strip() for line in read_lines(path)] for path in dict.fromkeys(paths)}
    filled = sorted({place for lines in files.values() for place, line in enumerate(lines) if line})
    shortest, longest = (pick(files, key=lambda path: len(files[path])) for pick in (min, max))
    if filled and len(files[shortest]) <= filled[-1]:
        raise AnaphorError(
            f"it has {len(files[longest])} lines but {shortest} has {len(files[shortest])}",
            "Give every file one line for each sentence",
            longest,
            len(files[shortest]) + 1,
        )
    return {path: [lines[place] for place in filled] or [""] for path, lines in files.items()}
