"""A comparison in plain words: which system is best, how surely, and where context shows."""

from collections.abc import Iterator
from itertools import product

from anaphor.analysis import prose
from anaphor.analysis.comparison import MUDA, PHENOMENA, Comparison
from anaphor.analysis.verdict import best_first
from anaphor.evaluation import BY_PRONOUN, METRICS
from anaphor.evaluation.discourse.case import WRONG, Case

_NO_REFERENCE = (
    "Nothing here says how good a translation is. It shows only where one is inconsistent or "
    "fails a check, and an inconsistency can be right, as when another person speaks. With --out, "
    "cases.csv and problems.csv list them all."
)
_INCONSISTENCIES = {
    "formality-switches": "switches the register in {:,} of {:,} further forms of address",
    "term-consistency": "changes its translation in {:,} of {:,} repeats of a noun",
}
_EXAMPLES = 3


def is_phenomenon(metric: str) -> bool:
    """Tell a metric of words that need context from one of overall quality."""
    return metric in (*PHENOMENA, *MUDA) or metric.startswith(BY_PRONOUN)


def ranked(comparison: Comparison, metric: str) -> list[str]:
    """Return the systems that have a rank by this metric, the best first."""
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
    """Return sentences that say who is best, and which metrics disagree."""
    if not comparison.segments.references:
        return [_NO_REFERENCE]
    if (leading := leading_metric(comparison)) is None:
        return ["No system has a score; the notes say why."]
    sentences = prose.ranking(METRICS[leading], comparison.verdicts[leading], comparison.baselines)
    for metric, verdicts in comparison.verdicts.items():
        best = [system for system, verdict in verdicts.items() if verdict.best]
        if best and not is_phenomenon(metric) and ranked(comparison, leading)[0] not in best:
            sentences.append(f"{METRICS[metric].label} puts {prose.names(best)} first.")
    return sentences


def inconsistencies(comparison: Comparison) -> Iterator[str]:
    """Count each system's switches of register and drifting terms, and quote the first few."""
    for system, metric in product(comparison.outputs, comparison.case_metrics):
        cases = [case for case, _ in comparison.cases(metric, system)]
        if cases and system not in comparison.unranked:
            wrong = [case for case in cases if case.verdict == WRONG]
            counts = _INCONSISTENCIES[metric].format(len(wrong), len(cases))
            opening = ", such as " if len(wrong) > _EXAMPLES else ": " * bool(wrong)
            yield f"{system} {counts}{opening}{prose.listed([*map(_quoted, wrong[:_EXAMPLES])])}."


def _quoted(case: Case) -> str:
    word, cue = case.word, case.cue
    assert word.target and cue and cue.target
    where = f"sentences {cue.line + 1} and {word.line + 1}"
    return f"“{cue.target.text}” → “{word.target.text}” ({where})"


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
