"""Verdicts as marks and in plain words. Both come from the same fields, so they cannot disagree."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from anaphor.analysis.verdict import FEWEST_DOCUMENTS, PASSAGES, Judge, Verdict, best_first
from anaphor.evaluation.checks import Problem, describe, why_spoiled
from anaphor.evaluation.metric import Counted, Metric

TIED = "≈"
NO_RANK = "(no rank)"
ARROWS = {"better": "↑", "worse": "↓", "": ""}
OWN_BASELINE = "the system's own baseline"
MOST_NAMES = 5
TOO_FEW = f"The cases lie in under {FEWEST_DOCUMENTS} documents, too few for a verdict"

_CAVEATS = {
    "passages": f"The text marks no documents, so it is cut into {PASSAGES} passages, and a "
    "difference must hold over its quarters too. Mark them for a keener test.",
    "sentences": "It takes a document's sentences for independent, and so finds more differences "
    "than the default test by document.",
}


def mark(verdict: Verdict) -> str:
    """Return what stands after a score: the sign of a tie, an arrow, both or nothing."""
    return TIED * (verdict.tied_with_best and not verdict.best) + ARROWS[verdict.change]


def figure(metric: Metric, value: float | None) -> str:
    """Write a score with its metric's decimals."""
    return f"{value:.{metric.decimals}f}"


def interval(metric: Metric, verdict: Verdict) -> str:
    """Write a score's interval in parentheses, or return "" if it has none."""
    if verdict.low is None:
        return ""
    digits, to = max(0, metric.decimals - 1), " to " if verdict.low < 0 else "–"
    return f"({verdict.low:.{digits}f}{to}{verdict.high:.{digits}f})"


def marks_note(judged: Iterable[tuple[Judge, Verdict]], baselines: str) -> list[str]:
    """Return the note that explains a table's marks and names their tests, if it has any."""
    judged = [(judge, verdict) for judge, verdict in judged if verdict.ranked]
    verdicts = [verdict for _, verdict in judged]
    has_ties = any(TIED in mark(verdict) for verdict in verdicts)
    has_arrows = any(verdict.p_value is not None for verdict in verdicts)
    sentences = ["Best in bold."] * any(verdict.best for verdict in verdicts)
    if has_arrows:
        sentences.append(f"↑ and ↓: better and worse than {baselines}, uncorrected.")
    if has_ties:
        sentences.append(
            f"{TIED}: tied with the best, after Holm's correction for all pairs, and behind no "
            "system by an arrow."
        )
    if has_arrows or has_ties:
        tests = (judge.describe(over_seeds=len(verdict.seeds) > 1) for judge, verdict in judged)
        level = judged[0][0].significance.level
        sentences.append(f"Marks are at p < {level} ({'; or '.join(dict.fromkeys(tests))}).")
    if not all(judge.significance.by_document for judge, _ in judged):
        sentences.append("This is the paper's test.")
    sentences += dict.fromkeys(_CAVEATS.get(judge.units, "") for judge, _ in judged)
    return [note] if (note := " ".join(filter(None, sentences))) else []


def too_few_note(columns: Mapping[str, Mapping[str, Verdict]]) -> list[str]:
    """Return the note that names the scores with too few cases, from each column's systems."""
    named, everywhere = [], True
    for column, verdicts in columns.items():
        scored = [name for name, verdict in verdicts.items() if verdict.value is not None]
        few = [name for name in scored if verdicts[name].too_few]
        everywhere &= few == scored
        if few:
            named.append(column if few == scored else f"{column} ({names(few)})")
    where = "" if everywhere else f" in {', '.join(named)}"
    return [f"{TOO_FEW}{where}: nothing is bold, marked or given an interval."] if named else []


def problems_note(output: str, problems: Sequence[Problem]) -> str:
    """Say what the checks found in the `output` of that name, or return "" for a sound one."""
    if not problems:
        return ""
    unranked = " It gets no rank, and nothing is tested against it." * bool(why_spoiled(problems))
    return f"The output of {output}: {describe(problems)}.{unranked}"


def warning_note(counted: Counted) -> str:
    """Return what a metric warned of as a sentence, or ""."""
    return f"Warning: {counted.warning}." if counted.warning else ""


def ranking(
    metric: Metric, verdicts: Mapping[str, Verdict], baselines: Mapping[str, str]
) -> list[str]:
    """Say which system is best, how surely, and how each fares against its baseline."""
    if not (ranked := best_first(metric, verdicts)):
        return [f"No system can be ranked by {metric.label}; the notes say why."]
    best, *others = ranked
    lead = verdicts[best]
    score = figure(metric, lead.value)
    if lead.low is not None:
        score += f" (95% interval {figure(metric, lead.low)} to {figure(metric, lead.high)})"
    if not others:
        return [f"{best} scores {score} in {metric.label}."]
    gap = figure(metric, abs((lead.value or 0) - (verdicts[others[0]].value or 0)))
    margin = f"{gap} ahead of" if float(gap) else "level with"
    tied = [name for name in others if verdicts[name].tied_with_best]
    sentences = [
        f"{best} leads in {metric.label} with {score}, {margin} {others[0]}.",
        f"The test cannot tell it from {names(tied)}, so its lead may be chance."
        if tied
        else "Every other ranked system is significantly behind.",
    ]
    if len(others) == 1:  # the test against the best has said it all
        return sentences
    return [*sentences, *against_baselines(verdicts, baselines)]


def against_baselines(verdicts: Mapping[str, Verdict], baselines: Mapping[str, str]) -> list[str]:
    """Tell the arrows, in a sentence for each baseline, or in one for many."""
    ranked = [name for name, verdict in verdicts.items() if verdict.ranked]
    tested: dict[str, dict[str, Verdict]] = {}
    for name in ranked:
        if baselines.get(name) in ranked and baselines[name] != name:
            tested.setdefault(baselines[name], {})[name] = verdicts[name]
    if len(tested) > 2:
        tested = {OWN_BASELINE: {name: verdicts[name] for same in tested.values() for name in same}}
    return [*map(_against, tested, tested.values())]


def _against(baseline: str, verdicts: Mapping[str, Verdict]) -> str:
    clauses = []
    for change in ("better", "worse"):
        if found := [name for name, verdict in verdicts.items() if verdict.change == change]:
            verb = "are" if len(found) > 1 else "is"
            clauses.append(f"{names(found)} {verb} significantly {change}")
    if not clauses:
        return f"No system differs significantly from {baseline}."
    return f"{', and '.join(clauses)} than {baseline}."


def baseline_name(baselines: Mapping[str, str]) -> str:
    """Name what the systems are tested against."""
    baseline, *others = {*baselines.values()} or {""}
    return OWN_BASELINE if others else baseline


def names(systems: Collection[str]) -> str:
    """List a few systems, and count many."""
    return f"{len(systems)} systems" if len(systems) > MOST_NAMES else listed([*systems])


def listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
