"""A comparison in plain words: which system is best, how surely, and where context shows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anaphor.analysis.compare import MUDA, PHENOMENA, Comparison, Row
from anaphor.evaluation import BY_PRONOUN, METRICS

_MOST_NAMES = 5


def is_phenomenon(metric: str) -> bool:
    return metric in (*PHENOMENA, *MUDA) or metric.startswith(BY_PRONOUN)


def leading_metric(comparison: Comparison) -> str | None:
    """The first that has a score."""
    return next(filter(comparison.ranked, comparison.counts), None)


def overall(comparison: Comparison) -> list[str]:
    if (metric := leading_metric(comparison)) is None:
        return ["No system has a sound score. The tables' notes say why."]
    label, (best, *others) = METRICS[metric].label, comparison.ranked(metric)
    score = _figure(metric, best.value)
    if best.low is not None:
        score += f" (95% interval {_figure(metric, best.low)} to {_figure(metric, best.high)})"
    if not others:
        return [f"{best.system} has a {label} of {score}."]
    gap = _figure(metric, abs((best.value or 0) - (others[0].value or 0)))
    tied = [row for row in others if row.tied_with_best]
    margin = f"leads {others[0].system} by {gap}" if float(gap) else f"so has {others[0].system}"
    sentences = [
        f"{best.system} has the best {label}, {score}, and {margin}.",
        f"The test cannot tell it from {_names(tied)}, so its lead may be chance."
        if tied
        else "Its lead over every other tested system is significant.",
        _against_baseline(comparison, metric),
    ]
    for other in comparison.counts:
        ranked = comparison.ranked(other)
        if ranked and not is_phenomenon(other) and ranked[0].system != best.system:
            sentences.append(f"{METRICS[other].label} puts {ranked[0].system} first.")
    return [*filter(None, sentences)]


def where_context_shows(comparison: Comparison) -> list[str]:
    """Return a sentence for each phenomenon that tells the systems apart, and one for the rest."""
    sentences, level = [], []
    for metric in filter(is_phenomenon, comparison.counts):
        label, ranked = METRICS[metric].label, comparison.ranked(metric)
        if worse := [row for row in ranked if not row.tied_with_best]:
            best, worst = ranked[0], ranked[-1]
            sentences.append(
                f"{label}: from {_figure(metric, best.value)} ({best.system}) to "
                f"{_figure(metric, worst.value)} ({worst.system}). "
                f"Significantly worse than the best: {_names(worse[::-1])}."
            )
        elif len(ranked) > 1:
            level.append(label)
    none = f"No system is significantly worse than the best in {_listed(level)}."
    return [*sentences, none] if level else sentences


def _against_baseline(comparison: Comparison, metric: str) -> str:
    rows = [row for row in comparison.ranked(metric) if row.p_value is not None]
    better = [row for row in rows if comparison.lead(row) > 0]
    worse = [row for row in rows if comparison.lead(row) < 0]
    if len(rows) < 2:  # the test against the best has said it all
        return ""
    return (
        f"Of the {len(rows)} tested against {comparison.baseline}, {len(better)} are significantly "
        f"better and {len(worse)} worse."
    )


def _figure(metric: str, value: float | None) -> str:
    return f"{value:.{METRICS[metric].decimals}f}"


def _names(rows: Iterable[Row]) -> str:
    names = [row.system for row in rows]
    if len(names) > _MOST_NAMES:
        return f"{len(names)} systems"
    return _listed(names)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
