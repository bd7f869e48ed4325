"""`anaphor.compare`: a comparison's scores or one of its lists, as a DataFrame."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import pandas

from anaphor.analysis.baselines import Baselines
from anaphor.analysis.comparison import Comparison
from anaphor.analysis.lists import COLUMNS, LISTS
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, suggest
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
    file. A corpus from `read_corpus` knows its languages; other lists of documents need `lang`.
    Documents without `tgt` get what needs no reference.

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
    others = [fit_output(reference, segments).lines for reference in other_references]
    segments = replace(segments, other_references=others)
    comparison = Comparison.of(translations, segments, corpus, baseline)
    if table != "problems":
        chosen = metrics.split(",") if isinstance(metrics, str) else metrics
        comparison.measure(chosen or ([*JUDGES] if table == "cases" else None))
    for note in comparison.warnings():
        log.warning(note)
    if table == "scores":
        return comparison.frame()
    listed = pandas.DataFrame(LISTS[table](comparison), columns=COLUMNS[table])
    return listed.astype({column: "Int64" for column in listed if column.endswith("sentence")})
