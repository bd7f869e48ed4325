"""Comparing any systems' translations of one test set, with no experiment."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, suggest
from anaphor.evaluation import BY_PRONOUN, METRICS, count_outputs, prepared
from anaphor.evaluation.collapse import why_collapsed
from anaphor.evaluation.discourse.word_lists import word_list
from anaphor.evaluation.metric import Counted, Counts, Segments
from anaphor.evaluation.outputs import Output, Translations, fit_output
from anaphor.evaluation.significance import (
    FEWEST_DOCUMENTS,
    approximate_randomisation,
    by_document,
    score_intervals,
    tied_with_best,
)

if TYPE_CHECKING:
    from pandas import DataFrame

log = logging.getLogger(__name__)

LEVEL = 0.05
OVERALL = ("bleu", "chrf", "d-bleu")
PHENOMENA = ("formality", "formality-switches", "term-consistency", "pronoun-f1")
MUDA = ("muda-formality", "muda-pronouns", "muda-cohesion", "muda-verb-form")


@dataclass(frozen=True)
class Row:
    """One system by one metric. `value` is None for an n/a, and `note` then says why."""

    system: str
    metric: str
    value: float | None = None
    low: float | None = None  # of the 95% interval
    high: float | None = None
    p_value: float | None = None  # against the baseline
    tied_with_best: bool = False  # or it is the best
    cases: int | None = None
    signature: str = ""
    note: str = ""


@dataclass
class Comparison:
    """`segments` is the test set, and `documents` has its documents' ids and sentences."""

    segments: Segments
    documents: Sequence[Document]
    outputs: Mapping[str, Output]
    baseline: str
    rows: list[Row] = field(default_factory=list)
    counts: dict[str, dict[str, Counts]] = field(default_factory=dict)  # by metric and system

    @classmethod
    def of(
        cls,
        translations: Mapping[str, Translations],
        segments: Segments,
        documents: Sequence[Document],
        baseline: str | None = None,
        breaks: Collection[int] = (),
    ) -> Comparison:
        if not translations:
            raise AnaphorError("there is no translation to compare", "Give at least one")
        if baseline is not None and baseline not in translations:
            raise AnaphorError(f"no system is named '{baseline}'", suggest(baseline, translations))
        outputs = {}
        for name, given in translations.items():
            try:
                outputs[name] = fit_output(given, segments, breaks, [e.id for e in documents])
            except AnaphorError as error:
                raise AnaphorError(
                    error.cause, error.cure, error.path or name, error.line
                ) from None
        return cls(segments, documents, outputs, baseline or next(iter(outputs)))

    @property
    def draws_documents(self) -> bool:
        return len(self.segments.documents) >= FEWEST_DOCUMENTS

    @cached_property
    def collapses(self) -> dict[str, str]:
        """Return what shows each collapsed output to be so. Those are not tested."""
        references = self.segments.references
        found = {name: why_collapsed(each.lines, references) for name, each in self.outputs.items()}
        return {name: why for name, why in found.items() if why}

    def by_metric(self) -> dict[str, list[Row]]:
        return {name: [row for row in self.rows if row.metric == name] for name in self.counts}

    def ranked(self, metric: str) -> list[Row]:
        """Return the rows that have a sound value, the best first."""
        sound = (row for row in self.by_metric()[metric] if row.value is not None and not row.note)
        sign = -1 if METRICS[metric].higher_is_better else 1
        return sorted(sound, key=lambda row: sign * (row.value or 0))

    def lead(self, row: Row) -> float:
        """Return by how much a row is better than the baseline, or 0 if that may be chance."""
        if row.p_value is None or row.p_value >= LEVEL:
            return 0
        (baseline,) = (e for e in self.by_metric()[row.metric] if e.system == self.baseline)
        gap = (row.value or 0) - (baseline.value or 0)
        return gap if METRICS[row.metric].higher_is_better else -gap

    def warnings(self) -> list[str]:
        """Say what a reader must know before trusting the scores."""
        notes = [
            f"The output of {name} has collapsed ({why}), so it is not tested."
            for name, why in self.collapses.items()
        ]
        if self.baseline in self.collapses:
            notes.append("Nothing is tested against a collapsed baseline; name another.")
        if few := [METRICS[name].label for name in self.counts if self._has_few_cases(name)]:
            notes.append(
                f"The cases of {', '.join(few)} lie in under {FEWEST_DOCUMENTS} documents, so "
                "their intervals say little."
            )
        if not self.draws_documents:
            notes.append(
                f"{len(self.segments.documents)} document(s) are too few to resample; that takes "
                f"{FEWEST_DOCUMENTS}. Lines are resampled instead, so the intervals may be too "
                "narrow and the p-values too small. d-BLEU is still tested by document."
            )
        return notes

    def _has_few_cases(self, name: str) -> bool:
        if not (self.draws_documents and (cases := METRICS[name].cases)):
            return False
        sums = (by_document(each, self.segments.documents) for each in self.counts[name].values())
        return any((cases(each) > 0).sum() < FEWEST_DOCUMENTS for each in sums)

    def measure(
        self, metrics: Sequence[str] | None = None, models: Mapping[str, str] | None = None
    ) -> None:
        """By default, measure all that needs no pretrained model, and each pronoun apart."""
        pronouns = word_list(self.segments.lang, self.segments.word_list).pronouns.split()
        usual = [*OVERALL, *PHENOMENA, *MUDA, *(BY_PRONOUN + each for each in pronouns)]
        chosen = {name: METRICS[name] for name in metrics or usual}
        for name, metric in chosen.items():
            counted = self._count(name, (models or {}).get(name, metric.model))
            self.add(name, dict(zip(self.outputs, counted, strict=True)))

    def add(self, name: str, counted: Mapping[str, Counted]) -> None:
        self.counts[name] = {each: own.counts for each, own in counted.items() if not own.missing}
        self.rows += self._rows(name, counted)

    def p_value(self, name: str, system: str, other: str) -> float:
        units = (self._units(name, each) for each in (system, other))
        return approximate_randomisation(next(units), next(units), METRICS[name].score)

    def _units(self, name: str, system: str) -> Counts:
        counts, by_documents = self.counts[name][system], METRICS[name].of_documents
        documents = self.segments.documents
        return by_document(counts, documents) if self.draws_documents or by_documents else counts

    def _count(self, name: str, model: str | None) -> list[Counted]:
        """What the languages, the files or a missing model rule out is n/a."""
        metric, segments = METRICS[name], replace(self.segments, model=model)
        if not metric.reads_all_references:
            segments = replace(segments, other_references=())
        reason = metric.why_not and metric.why_not(segments.src_lang, segments.lang)
        if metric.reads_sources and not (segments.sources and segments.src_lang):
            reason = "it reads the sources too; give them and their language"
        try:
            if not reason:
                with prepared(name, segments, lambda: self.documents) as ready:
                    return count_outputs(name, ready, [e.lines for e in self.outputs.values()])
        except AnaphorError as error:
            if error.path:  # a user's own file is at fault
                raise
            reason = error.cause
        return [Counted.absent(reason)] * len(self.outputs)

    def _rows(self, name: str, counted: Mapping[str, Counted]) -> list[Row]:
        metric, documents = METRICS[name], self.segments.documents
        has_too_few = metric.of_documents and not self.draws_documents
        units = {system: self._units(name, system) for system in self.counts[name]}
        values = {system: metric.value(counted[system]) for system in units}
        intervals = {system: [None, None] for system in units}
        if units and not has_too_few:
            bounds = score_intervals([*units.values()], metric.score_if_defined).tolist()
            intervals = dict(zip(units, bounds, strict=True))
        sound = [each for each in units if each not in self.collapses]
        ranked = sorted(sound, key=values.__getitem__, reverse=metric.higher_is_better)
        ties = tied_with_best([units[each] for each in ranked], metric.score, LEVEL)
        tied = {each for each, is_tied in zip(ranked, ties, strict=True) if is_tied}

        def p_value(system: str) -> float | None:
            if system == self.baseline or not {system, self.baseline} <= {*sound}:
                return None
            return self.p_value(name, system, self.baseline)

        def row(system: str, own: Counted) -> Row:
            if own.missing:
                return Row(system, name, note=own.missing)
            return Row(
                system,
                name,
                values[system],
                intervals[system][0],
                intervals[system][1],
                p_value(system),
                system in tied,
                metric.cases_in(own.counts)
                or len(documents if metric.of_documents else own.counts),
                own.signature,
                "collapsed output" if system in self.collapses else "",
            )

        return [*map(row, counted, counted.values())]


def compare(
    translations: Mapping[str, Translations],
    corpus: Sequence[Document],
    *,
    metrics: Sequence[str] | None = None,
    baseline: str | None = None,
    other_references: Sequence[Translations] = (),
    lang: str | None = None,
    src_lang: str | None = None,
) -> DataFrame:
    """Return a row for each system and metric, with its interval and its test against `baseline`,
    which by default is the first system.

    A system's translations are a list of lines, a list with each document's text or lines, or a
    file. A corpus from `read_corpus` knows its languages; other lists of documents need `lang`.
    """
    import pandas

    if not (lang := lang or getattr(corpus, "tgt", None)):
        raise AnaphorError("the language of the references is not known", "Give `lang`")
    segments = Segments.of(corpus, (), lang)
    others = [fit_output(each, segments).lines for each in other_references]
    src_lang = src_lang or getattr(corpus, "src", "")
    segments = replace(segments, other_references=others, src_lang=src_lang or "")
    comparison = Comparison.of(translations, segments, corpus, baseline)
    comparison.measure(metrics.split(",") if isinstance(metrics, str) else metrics)
    for note in comparison.warnings():
        log.warning(note)
    frame = pandas.DataFrame(map(asdict, comparison.rows))
    return frame.astype(dict.fromkeys(("value", "low", "high", "p_value"), float))
