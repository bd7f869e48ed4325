"""`anaphor compare`: any systems' translations of one test set, with intervals and tests."""

from __future__ import annotations

import json
import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anaphor.cli.options import Device, Docs, MetricModels, Words, metric_models
from anaphor.core.errors import AnaphorError

if TYPE_CHECKING:
    from anaphor.analysis.comparison import Comparison

log = logging.getLogger(__name__)

_JSON_KEYS = ("system", "metric", "value", "low", "high", "p_value")
_SUFFIXES = re.compile(r"(?<=.)(\.([A-Za-z_]+|bz2|[a-z]{2}-[A-Za-z]{2}))+$")


def compare(
    outputs: Annotated[
        list[str],
        typer.Argument(metavar="OUTPUT...", help="With a line for each sentence or each document."),
    ],
    *,
    ref: Annotated[
        list[str] | None, typer.Option(help="References, line for line. It can be repeated.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The language of the outputs.")],
    src: Annotated[
        str | None, typer.Option(help="The sources. Without --ref, they give the documents.")
    ] = None,
    src_lang: Annotated[str, typer.Option(help="Their language.")] = "",
    docs: Docs = None,
    baseline: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[SYSTEMS=]NAME",
            help="To test against; the first by default. Repeat it as 'llama-*=llama-alone' to "
            "give systems their own.",
        ),
    ] = None,
    metrics: Annotated[
        str | None, typer.Option(metavar="M,M", help="By default, the fast ones with no model.")
    ] = None,
    model: MetricModels = None,
    words: Words = None,
    device: Device = "auto",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the tables, lists and page there.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Compare systems by their translations, overall and where context matters."""
    from anaphor.analysis.baselines import baseline_of_each
    from anaphor.analysis.comparison import Comparison
    from anaphor.evaluation.text_files import TextFiles

    files = TextFiles(ref or [], lang, src, src_lang, docs, words)
    named = dict(zip(system_names(outputs), outputs, strict=True))
    baselines = baseline_of_each(named, dict(_baseline(option, named) for option in baseline or []))
    fitted = {name: files.output(path) for name, path in named.items()}
    comparison = Comparison(
        replace(files.segments, device=device), files.documents, fitted, baselines
    )
    if out:
        from anaphor.report.comparison.summary import refuse_overwriting

        refuse_overwriting(out, comparison.outputs)
    chosen = [name.strip() for name in (metrics or "").split(",") if name.strip()]
    comparison.measure(chosen, metric_models(model, chosen))
    show(comparison, files.domains, out, as_json)


def show(
    comparison: Comparison, domains: Sequence[str], out: Path | None, as_json: bool, **words: str
) -> None:
    """Print a comparison, and write its files to `out`. `words` go into its summary."""
    if as_json:
        records = comparison.records()
        reasons = (f"{r['metric']} is n/a: {r['note']}" for r in records if r["value"] is None)
        for note in (*comparison.warnings(), *dict.fromkeys(reasons)):
            log.warning(note)
        for record in records:
            keys = (*_JSON_KEYS, "note") if record["note"] else _JSON_KEYS
            print(json.dumps({key: record[key] for key in keys}, ensure_ascii=False))
    if out or not as_json:
        from anaphor.report.comparison.summary import Summary

        summary = Summary(comparison, domains, **words)
        if not as_json:
            print(summary.to_markdown())
        if out:
            summary.save(out)
            log.info("wrote %s", out / "report.html")


def system_names(paths: Sequence[str]) -> list[str]:
    """A name is its file's, less the suffixes. Names that would be equal keep what tells them
    apart: their suffixes, or else their folders."""
    ways = [_spellings(Path(path).absolute()) for path in paths]
    names = [spellings[0] for spellings in ways]
    for step in range(1, max(map(len, ways))):
        times = Counter(names)
        longer = [spellings[min(step, len(spellings) - 1)] for spellings in ways]
        names = [name if times[name] == 1 else new for name, new in zip(names, longer, strict=True)]
    for name, path in zip(names, paths, strict=True):
        if names.count(name) > 1:
            raise AnaphorError("this output is given twice", "Give each once", path)
    return names


def _baseline(option: str, paths: Mapping[str, str]) -> tuple[str, str]:
    """Return the systems and the baseline of one --baseline. Either may be given by its path, and
    a name may have "=" in it."""
    names = {path: name for name, path in paths.items()} | {name: name for name in paths}
    if option in names or "=" not in option:
        return "*", names.get(option, option)
    splits = [(option[: sign.start()], option[sign.end() :]) for sign in re.finditer("=", option)]
    systems, baseline = next((split for split in splits if split[1] in names), splits[-1])
    return names.get(systems, systems), names.get(baseline, baseline)


def _spellings(path: Path) -> list[str]:
    short = _SUFFIXES.sub("", path.name)
    more = path.name.removeprefix(short).split(".")[1:]
    folders = path.parent.parts[1:]
    return [
        *(".".join([short, *more[:count]]) for count in range(len(more) + 1)),
        *("-".join([*folders[-count:], short]) for count in range(1, len(folders) + 1)),
    ]
