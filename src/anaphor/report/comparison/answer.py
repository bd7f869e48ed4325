"""A comparison in plain words: which system is best, how surely, and where context shows."""

from __future__ import annotations

from anaphor.analysis import prose
from anaphor.analysis.compare import MUDA, PHENOMENA, Comparison
from anaphor.analysis.verdict import best_first
from anaphor.evaluation import BY_PRONOUN, METRICS


def is_phenomenon(metric: str) -> bool:
    return metric in (*PHENOMENA, *MUDA) or metric.startswith(BY_PRONOUN)


def ranked(comparison: Comparison, metric: str) -> list[str]:
    return best_first(METRICS[metric], comparison.verdicts[metric])


def leading_metric(comparison: Comparison) -> str | None:
    """The first that ranks the systems, or else the first that has a score."""
    scored = [
        metric
        for metric, verdicts in comparison.verdicts.items()
        if any(verdict.value is not None for verdict in verdicts.values())
    ]
    return max(scored, key=lambda metric: bool(ranked(comparison, metric)), default=None)


def overall(comparison: Comparison) -> list[str]:
    if (leading := leading_metric(comparison)) is None:
        return ["No system has a score; the notes say why."]
    sentences = prose.ranking(METRICS[leading], comparison.verdicts[leading], comparison.baselines)
    for metric, verdicts in comparison.verdicts.items():
        best = [system for system, verdict in verdicts.items() if verdict.best]
        if best and not is_phenomenon(metric) and ranked(comparison, leading)[0] not in best:
            sentences.append(f"{METRICS[metric].label} puts {prose.names(best)} first.")
    return sentences


def where_context_shows(comparison: Comparison) -> list[str]:
    """Return a sentence for each phenomenon that tells the systems apart, and one for the rest."""
    sentences, level = [], []
    for name in filter(is_phenomenon, comparison.verdicts):
        metric, verdicts, systems = (
            METRICS[name],
            comparison.verdicts[name],
            ranked(comparison, name),
        )
        if behind := [system for system in systems[1:] if not verdicts[system].tied_with_best]:
            best, worst = (
                f"{prose.figure(metric, verdicts[system].value)} ({system})"
                for system in (systems[0], systems[-1])
            )
            parts = [
                f"{metric.label}: from {best} to {worst}.",
                f"Not tied with the best: {prose.names(behind[::-1])}.",
                *prose.against_baselines(verdicts, comparison.baselines),
            ]
            sentences.append(" ".join(parts))
        elif len(systems) > 1:
            level.append(metric.label)
    none = f"No system is significantly behind in {prose.listed(level)}."
    return [*sentences, none] if level else sentences
