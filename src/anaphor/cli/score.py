"""`anaphor score`: metrics of translations, and whether they differ from a baseline's."""

from __future__ import annotations

import json
import logging
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from anaphor.cli.options import Device, Docs, MetricModels, Words, metric_models
from anaphor.core.errors import AnaphorError

if TYPE_CHECKING:
    from anaphor.analysis.comparison import Comparison
    from anaphor.core.formats import Record

log = logging.getLogger(__name__)

_HYPOTHESIS, _BASELINE = "--hyp", "--baseline"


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
    docs: Docs = None,
    baseline: Annotated[
        str | None, typer.Option(help="Other translations, to test the difference against.")
    ] = None,
    test: Annotated[
        Literal["documents", "bootstrap", "randomisation"],
        typer.Option(help="By document, or by one of the papers' tests of sentences."),
    ] = "documents",
    metrics: Annotated[
        list[str] | None, typer.Option(metavar="M...", help="bleu and chrf by default.")
    ] = None,
    model: MetricModels = None,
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
    from anaphor.analysis import prose, verdict
    from anaphor.analysis.comparison import Comparison
    from anaphor.corpus.sources import Source, read_source
    from anaphor.evaluation import METRICS
    from anaphor.evaluation.pronouns.sets import why_no_set
    from anaphor.evaluation.text_files import TextFiles

    # An option takes one word, so the later names in `--metrics A B` arrive as arguments.
    if more_metrics and not metrics:
        raise AnaphorError(f"'{more_metrics[0]}' follows no option", "See: anaphor score --help")
    names = ",".join([*(metrics or ["bleu", "chrf"]), *(more_metrics or [])]).split(",")
    chosen, models = {name: METRICS[name] for name in names}, metric_models(model, names)
    if alignments and "apt" not in chosen:
        raise AnaphorError("only apt reads --alignments", "Add apt to --metrics")
    if train and not src_lang:
        raise AnaphorError("the language of --train's source is not known", "Give --src-lang")
    paths = {_HYPOTHESIS: hyp} | ({_BASELINE: baseline} if baseline else {})
    if alignments and len(alignments) != 1 + len(paths):
        raise AnaphorError(
            f"{1 + len(paths)} files are scored, but {len(alignments)} have alignments",
            "Give --alignments for the reference, again for the hypothesis, then any baseline",
        )
    files = TextFiles(ref, lang, src, src_lang, docs, words, alignments or (), [*paths.values()])
    outputs = {name: files.output(path) for name, path in paths.items()}
    for path in (paths[name] for name in outputs if outputs[name].was_cut):
        cause = f"it has not a line for each of the {len(files.segments.references):,} sentences"
        raise AnaphorError(cause, "Give one, or judge whole documents with `compare`", path)
    significance = {
        "documents": verdict.BY_DOCUMENT,
        "bootstrap": verdict.BOOTSTRAP,
        "randomisation": verdict.RANDOMISATION,
    }[test]
    baselines = {_HYPOTHESIS: _BASELINE} if baseline else {}
    segments = replace(files.segments, device=device)
    training = train and partial(read_source, Source(train), train, src_lang, lang)
    comparison = Comparison(segments, files.documents, outputs, baselines, significance, training)
    faults: list[AnaphorError] = []
    for name, metric in chosen.items():
        if len(ref) > 1 and not metric.reads_all_references:
            log.warning("%s reads only the first reference", metric.label)
        if name == "apt" and alignments and src and not why_no_set(src_lang):
            comparison.add(name, files.count_apt(outputs, alignments))
        else:
            comparison.measure([name], models)
        if reason := next(filter(None, (c.missing for c in comparison.counted[name].values())), ""):
            cure = comparison.faults[name].cure if name in comparison.faults else "Leave it out"
            faults.append(AnaphorError(f"{name} is n/a: {reason}", cure))

    # A metric that cannot be had fails the command, but does not cost the others' results.
    if len(faults) < len(chosen) and as_json:
        print(json.dumps({name: _record(comparison, name) for name in chosen}))
    elif len(faults) < len(chosen):
        notes = dict.fromkeys(map(prose.problems_note, outputs, comparison.problems.values()))
        notes |= dict.fromkeys(
            prose.warning_note(comparison.counted[n][_HYPOTHESIS]) for n in chosen
        )
        print(*(_line(comparison, name) for name in chosen), *filter(None, notes), sep="\n")
    if faults:
        raise faults[0]


def _record(comparison: Comparison, metric: str) -> Record:
    from anaphor.analysis import prose

    record, verdicts = comparison.record(metric, _HYPOTHESIS), comparison.verdicts[metric]
    found = {key: record[key] for key in ("value", "low", "high", "signature", "p_value", "note")}
    if verdicts[_HYPOTHESIS].cases is not None:
        found["cases"] = record["cases"]
    if _BASELINE in verdicts:
        found |= {"baseline": verdicts[_BASELINE].value, "change": record["change"]}
        if _BASELINE not in comparison.unranked:  # or else the note has its problems already
            theirs = prose.problems_note(_BASELINE, comparison.problems[_BASELINE])
            found["note"] = f"{found['note']} {theirs}".strip()
    return found


def _line(comparison: Comparison, name: str) -> str:
    from anaphor.analysis import prose

    judge, counted = comparison.judge(name), comparison.counted[name][_HYPOTHESIS]
    if counted.missing:
        return f"{name} n/a  {counted.missing}"
    ours, *baselines = comparison.verdicts[name].values()
    metric = judge.metric
    parts = [f"{name} {prose.figure(metric, ours.value)} {prose.interval(metric, ours)}".strip()]
    if ours.cases is not None:
        parts.append(f"on {ours.cases:,} cases")
    for theirs in baselines:
        parts.append(f"baseline {prose.figure(metric, theirs.value)}")
        if ours.too_few or theirs.too_few:
            parts.append("too few documents for a verdict")
        elif ours.p_value is not None:
            parts.append(f"p = {ours.p_value:.4f} over {judge.units}")
            parts.append(ours.change or "not significant")
    return "  ".join([*parts, counted.signature])
