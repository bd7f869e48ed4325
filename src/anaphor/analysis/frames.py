"""`anaphor.compare`, `anaphor.probe` and `anaphor.cases`: those commands' results as DataFrames.

A corpus from `read_corpus` knows its languages, and other lists of documents need them given.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas

from anaphor.analysis.baselines import Baselines, baseline_of_each
from anaphor.analysis.cases import FIELDS, CorpusCases
from anaphor.analysis.comparison import FIGURES, Comparison
from anaphor.analysis.lists import COLUMNS, LISTS
from anaphor.analysis.probe import probe_model
from anaphor.analysis.probe_verdict import ProbeVerdict
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, blamed_on, suggest
from anaphor.engines.options import Options
from anaphor.evaluation.checks import require_languages
from anaphor.evaluation.discourse.case_metrics import JUDGES
from anaphor.evaluation.metric import Segments
from anaphor.evaluation.outputs import Translations, fit_output

log = logging.getLogger(__name__)


def compare(
    translations: Mapping[str, Translations],
    corpus: Sequence[Document],
    *,
    metrics: Sequence[str] | None = None,
    baseline: Baselines = None,
    other_references: Sequence[Translations] = (),
    lang: str | None = None,
    src_lang: str | None = None,
    table: Literal["scores", "cases", "problems"] = "scores",
) -> pandas.DataFrame:
    """Return a row for each system and metric, with its interval and its test against `baseline`,
    which by default is the first system. `{"llama-*": "llama-alone"}` gives systems their own.

    A system's translations are a list of lines, a list with each document's text or lines, or a
    file. Documents without `tgt` get what needs no reference.

    `table="cases"` returns a row for each judged case instead, and `"problems"` one for each
    problem that the checks find.
    """
    if table not in (tables := ["scores", *LISTS]):
        raise AnaphorError(f"there is no table '{table}'", suggest(table, tables))
    if not (lang := lang or getattr(corpus, "tgt", None)):
        raise AnaphorError("the language of the translations is not known", "Give `lang`")
    segments = Segments.of(corpus, (), lang, src_lang or getattr(corpus, "src", None) or "")
    require_languages(segments)
    if other_references and not segments.references:
        raise AnaphorError("the corpus has no first reference", "Give its documents a `tgt`")
    if not translations:
        raise AnaphorError("there is no translation to compare", "Give at least one")
    others = [fit_output(reference, segments).lines for reference in other_references]
    segments = replace(segments, other_references=others)
    baselines, outputs = baseline_of_each(translations, baseline), {}
    for name, given in translations.items():
        with blamed_on(name):
            outputs[name] = fit_output(given, segments, [document.id for document in corpus])
    comparison = Comparison(segments, corpus, outputs, baselines)
    if table != "problems":
        chosen = metrics.split(",") if isinstance(metrics, str) else metrics
        comparison.measure(chosen or ([*JUDGES] if table == "cases" else None))
    for note in comparison.warnings():
        log.warning(note)
    if table == "scores":
        return _scores(comparison)
    listed = pandas.DataFrame(LISTS[table](comparison), columns=COLUMNS[table])
    return listed.astype({column: "Int64" for column in listed if column.endswith("sentence")})


class ProbeResult(NamedTuple):
    """`rows` is what `compare` returns, for the systems true, none, swapped and repeat."""

    rows: pandas.DataFrame
    verdict: ProbeVerdict


def probe(
    model: str | Path,
    corpus: Sequence[Document],
    *,
    limit: int | None = None,
    cases: bool = False,
    **options: Any,
) -> ProbeResult:
    """Find out whether a model uses its context, and whether that helps.

    With `cases`, only sentences that have a case are translated. `options` are those of
    `anaphor probe`, such as `tgt="de"`, `context=3` or `server=URL`.
    """
    languages: dict[str, Any] = {side: getattr(corpus, side, None) for side in ("src", "tgt")}
    chosen = Options(model=str(model), **languages | options)
    if not chosen.tgt:
        raise AnaphorError("the language of the references is not known", "Give `tgt`")
    probed = probe_model(chosen, corpus, limit, cases)
    return ProbeResult(_scores(probed.comparison), probed.verdict)


def cases(
    corpus: Sequence[Document], *, lang: str | None = None, src_lang: str | None = None
) -> pandas.DataFrame:
    """Return a row for each word of a parallel corpus that an earlier sentence decides."""
    src, tgt = src_lang or getattr(corpus, "src", None), lang or getattr(corpus, "tgt", None)
    if not (src and tgt):
        raise AnaphorError("the corpus's languages are not known", "Give `src_lang` and `lang`")
    return pandas.DataFrame(CorpusCases(corpus, src, tgt).records(), columns=FIELDS)


def _scores(comparison: Comparison) -> pandas.DataFrame:
    """A score that is n/a is NaN."""
    return pandas.DataFrame(comparison.records()).astype(dict.fromkeys(FIGURES, float))
