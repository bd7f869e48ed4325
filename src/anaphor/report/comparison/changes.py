"""How many cases each system fixed and broke against its baseline, as a table and in words."""

from collections.abc import Iterator

import numpy as np

from anaphor.analysis import prose
from anaphor.analysis.comparison import Comparison
from anaphor.analysis.net_change import NetChange
from anaphor.analysis.verdict import Change
from anaphor.evaluation import METRICS
from anaphor.evaluation.discourse.case_metrics import BROKEN, FIXED
from anaphor.report.table import Cell, Table, plural

# The metrics whose cases are the same for every system, with what those are.
_CASES = {
    "gender": ("pronoun", "whose antecedent is in an earlier line"),
    "pronoun-choice": ("pronoun", "in all"),
    "formality": ("line", "with a form of address"),
}
_REWORDED = "reworded"


def change_table(comparison: Comparison) -> Table | None:
    """Return it if any system is tested on cases."""
    cells, totals = [], {}
    for system, baseline in comparison.tested.items():
        for metric, net in _net_changes(comparison, system).items():
            totals[metric] = _cases(metric, net)
            counts = {FIXED: net.fixed, BROKEN: net.broken, _REWORDED: net.reworded}
            higher = {"better": FIXED, "worse": BROKEN}.get(net.change)
            for change, count in counts.items():
                record = {"system": system, "baseline": baseline, "metric": metric}
                cell = Cell(
                    system,
                    f"{METRICS[metric].label}: {change}",
                    f"{count:+,}" if count and change == _REWORDED else f"{count:,}",
                    record | {"change": change, "count": count, "cases": net.cases},
                    mark=prose.ARROWS[net.change] * (change == higher),
                    section=f"Against {baseline}",
                )
                cells.append(cell)
    against = prose.baseline_name(comparison.baselines)
    note = (
        f"A case is fixed if it is right and was wrong in {against}, and broken the other way "
        "round. An arrow marks the one that is significantly more frequent. A paraphrase is "
        "neither right nor wrong, and “reworded” is the net gain in right cases where either "
        "translation has one. The score moves by fixed minus broken plus reworded, as a share of "
        f"the text's {prose.listed([*totals.values()])}."
    )
    return Table("Cases fixed and broken", "System", cells, [note]) if cells else None


def changes_in_words(comparison: Comparison) -> list[str]:
    """Return a paragraph for each system. Of many, only the clearest are told."""
    nets = {name: found for name in comparison.tested if (found := _net_changes(comparison, name))}
    told = sorted(nets, key=lambda name: min(net.p_value or 1 for net in nets[name].values()))
    paragraphs = [
        " ".join(_sentences(comparison, name, nets[name]))
        for name in nets
        if name in told[: prose.MOST_NAMES]
    ]
    if rest := len(nets) - len(paragraphs):
        paragraphs.append(f"The table of cases has those counts for {plural(rest, 'more system')}.")
    return paragraphs


def _sentences(comparison: Comparison, system: str, nets: dict[str, NetChange]) -> Iterator[str]:
    baseline = comparison.baselines[system]
    subject = f"Against {baseline}, {system}"
    for metric, net in nets.items():
        outcome = "gain" if net.fixed > net.broken else "loss"
        if net.fixed == net.broken:
            ending = ""
        elif net.p_value is None:
            ending = ", too few to judge by"
        elif net.change:
            ending = f", a significant {outcome}"
        else:
            ending = f", a {outcome} that may be chance"
        counts = f"fixed {net.fixed:,} and broke {net.broken:,}"
        yield f"{subject} {counts} of {_cases(metric, net)}{ending}."
        subject = "It"
        yield from _score_against_counts(net, comparison.verdicts[metric][system].change)


def _score_against_counts(net: NetChange, change: Change) -> Iterator[str]:
    """Account for a score that seems to say otherwise than the counts of fixed and broken."""
    balance = net.fixed - net.broken
    gain = balance + net.reworded
    if net.reworded and (change != net.change or np.sign(gain) != np.sign(balance)):
        direction = "higher" if gain > 0 else "lower" if gain else "the same"
        is_in_doubt = bool(gain and net.p_value)
        surely = ", significantly" if change else ", though not significantly" * is_in_doubt
        yield (
            f"Where either translation paraphrases, it gets {abs(net.reworded):,} "
            f"{'more' if net.reworded > 0 else 'fewer'} right. The score counts those too, and is "
            f"{direction}{surely}."
        )


def _net_changes(comparison: Comparison, system: str) -> dict[str, NetChange]:
    metrics = (metric for metric in _CASES if metric in comparison.case_metrics)
    return {metric: NetChange.of(comparison, metric, system) for metric in metrics}


def _cases(metric: str, net: NetChange) -> str:
    """Say how many there are, and what."""
    noun, kind = _CASES[metric]
    return f"{plural(net.cases, noun)} {kind}"
