"""`anaphor score`: metrics of translations, and whether they differ from a baseline's."""

from __future__ import annotations

import json
from enum import Enum
from typing import Annotated, Any

import typer

from anaphor.cli.options import Device
from anaphor.core.errors import AnaphorError

Words = Annotated[
    str | None, typer.Option(metavar="FILE", help="Your own word list for the discourse metrics.")
]


class SignificanceTest(str, Enum):
    BOOTSTRAP = "bootstrap"
    RANDOMISATION = "randomisation"


def score(
    more_metrics: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    *,
    hyp: Annotated[str, typer.Option(help="Detokenised translations, one on each line.")],
    ref: Annotated[list[str], typer.Option(help="References, line for line. It can be repeated.")],
    lang: Annotated[str, typer.Option(help="Their language, which chooses BLEU's tokenizer.")],
    src: Annotated[
        str | None, typer.Option(help="The sources, for metrics that read them.")
    ] = None,
    src_lang: Annotated[str, typer.Option(help="Their language.")] = "",
    baseline: Annotated[
        str | None, typer.Option(help="Other translations, to test the difference against.")
    ] = None,
    test: Annotated[
        SignificanceTest, typer.Option(help="How to test it.")
    ] = SignificanceTest.BOOTSTRAP,
    metrics: Annotated[
        list[str] | None, typer.Option(metavar="M...", help="bleu and chrf by default.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="M=NAME", help="A metric's pretrained model, or its folder."),
    ] = None,
    train: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="S T", help="A corpus for metrics to learn from; else SRC and REF."),
    ] = None,
    alignments: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="For apt, in place of eflomal's: REF's, HYP's, BASELINE's."
        ),
    ] = None,
    words: Words = None,
    device: Device = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score translations against references."""
    from anaphor.evaluation import METRICS, significance
    from anaphor.evaluation.text_files import TextFiles

    # An option takes one word, so the later names in `--metrics A B` arrive as arguments.
    if more_metrics and not metrics:
        raise AnaphorError(f"'{more_metrics[0]}' follows no option", "See: anaphor score --help")
    names = ",".join([*(metrics or ["bleu", "chrf"]), *(more_metrics or [])]).split(",")
    chosen, models = {name: METRICS[name] for name in names}, metric_models(model or [], names)
    if alignments and "apt" not in chosen:
        raise AnaphorError("only apt reads --alignments", "Add apt to --metrics")
    systems = [hyp, *filter(None, [baseline])]
    files = TextFiles(systems, ref, lang, src, src_lang, train, alignments or (), words)
    p_value = {
        SignificanceTest.BOOTSTRAP: significance.paired_bootstrap,
        SignificanceTest.RANDOMISATION: significance.approximate_randomisation,
    }[test]

    results: dict[str, dict[str, Any]] = {}
    faults: list[AnaphorError] = []
    for name, metric in chosen.items():
        try:
            ours, *others = files.count(name, models.get(name, metric.model), device)
            for reason in filter(None, (each.missing for each in (ours, *others))):
                raise AnaphorError(reason, f"Leave out '{name}'")
        except AnaphorError as fault:
            faults.append(fault)
            results[name] = {"value": None, "signature": "", "p_value": None, "note": fault.cause}
            continue
        results[name] = {"value": metric.value(ours), "signature": ours.signature, "p_value": None}
        if metric.cases:
            results[name]["cases"] = metric.cases_in(ours.counts)
        for theirs in others:
            pair, how = [ours.counts, theirs.counts], p_value
            if metric.of_documents:
                pair = [significance.by_document(each, files.segments.documents) for each in pair]
                how = significance.approximate_randomisation
            results[name]["p_value"] = how(pair[0], pair[1], metric.score)
            results[name]["baseline"] = metric.value(theirs)

    # A metric that cannot be had fails the command, but does not cost the others' results.
    if len(faults) < len(chosen):
        digits = 3 if test is SignificanceTest.BOOTSTRAP else 4
        lines = (
            _line(name, result, chosen[name].decimals, digits) for name, result in results.items()
        )
        print(json.dumps(results) if as_json else "\n".join(lines))
    if faults:
        raise faults[0]


def metric_models(options: list[str], metrics: list[str]) -> dict[str, str]:
    models = {}
    for option in options:
        metric, _, model = option.partition("=")
        if metric not in metrics or not model:
            raise AnaphorError(
                f"--model {option} does not give a model to one of the chosen metrics",
                "Write it like --metrics crc --model crc=FacebookAI/roberta-base",
            )
        models[metric] = model
    return models


def _line(name: str, result: dict[str, Any], decimals: int, digits: int) -> str:
    if result["value"] is None:
        return f"{name} n/a  {result['note']}"
    line = f"{name} {result['value']:.{decimals}f}"
    if "cases" in result:
        line += f"  on {result['cases']:,} cases"
    if "baseline" in result:
        line += f"  baseline {result['baseline']:.{decimals}f}  p = {result['p_value']:.{digits}f}"
    return f"{line}  {result['signature']}"
