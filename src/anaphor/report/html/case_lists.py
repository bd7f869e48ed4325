"""The lists that a page's counts lead to: each system's cases, and its output's problems."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from anaphor.analysis.comparison import Comparison
from anaphor.evaluation import METRICS
from anaphor.evaluation.checks import KINDS
from anaphor.evaluation.discourse.case import NEITHER, RIGHT, WRONG, Case, Place
from anaphor.evaluation.discourse.case_metrics import BROKEN, FIXED, WITHOUT_REFERENCE, judged_cases
from anaphor.report.table import Cell

_PROBLEM = "problem"


def case_lists(comparison: Comparison, held: int) -> dict[str, dict[str, Any]]:
    """Return those of the first `held` lines, by metric or kind of problem.

    `views` labels the outcomes that a reader can choose. `found` has each system's entries
    (verdict, note, word, cue), and then the reference's, if it has any.
    """
    lists = {metric: _cases(comparison, metric, held) for metric in comparison.case_metrics}
    for kind in KINDS:
        found = [
            [
                (_PROBLEM, problem.detail or KINDS[kind], [problem.sentence - 1], None)
                for problem in problems
                if problem.kind == kind and problem.sentence and problem.sentence <= held
            ]
            for problems in comparison.problems.values()
        ]
        if any(found):
            lists[kind] = {"views": {_PROBLEM: f"Problem: {kind}"}, "found": found}
    return lists


def address(cell: Cell, samples: Sequence[Mapping[str, Any]]) -> str:
    """Return that of the lines behind a cell, or "" if the page has none. A score leads to the
    cases that are wrong."""
    record = cell.record
    name = record.get(_PROBLEM) or record.get("metric")
    counts_changes = {"change", "count"} <= record.keys()
    outcome = _PROBLEM if _PROBLEM in record else record["change"] if counts_changes else WRONG
    for sample in samples:
        systems = [system["name"] for system in sample["systems"]]
        is_held = cell.row in systems and outcome in sample["lists"].get(name, {}).get("views", ())
        if is_held and sample["corpus"] == record.get("corpus", ""):
            view = {"corpus": sample["corpus"], "system": cell.row, "show": f"{name}:{outcome}"}
            query = urlencode({key: value for key, value in view.items() if value}, safe=":")
            has_entries = sample["lists"][name]["found"][systems.index(cell.row)]
            return f"#sentences?{query}" if has_entries and record.get("count") != 0 else ""
    return ""


def _cases(comparison: Comparison, metric: str, held: int) -> dict[str, Any]:
    segments = comparison.segments
    found = [[case for case, _ in comparison.cases(metric, name)] for name in comparison.outputs]
    if metric in WITHOUT_REFERENCE:  # each system has its own, so none is fixed or broken
        outcomes = [WRONG]
        found = [[case for case in cases if case.verdict == WRONG] for cases in found]
    else:
        outcomes = [WRONG, NEITHER, *(FIXED, BROKEN) * (len(found) > 1)]
        found.append(judged_cases(metric, segments, segments.references))
    return {
        "views": {outcome: f"{METRICS[metric].label}: {outcome}" for outcome in outcomes},
        "found": [_entries(cases, held) for cases in found],
    }


def _entries(cases: Iterable[Case], held: int) -> list[tuple[object, ...]]:
    return [
        (case.verdict, _note(case), _spans(case.word), case.cue and _spans(case.cue))
        for case in cases
        if case.word.line < held
    ]


def _note(case: Case) -> str:
    if case.verdict == RIGHT:
        return ""
    return f"“{case.got}” for “{case.expected}”" if case.got else f"no “{case.expected}” found"


def _spans(place: Place) -> list[object]:
    """Return the line, and the characters of the word in its source and in its translation."""
    words = place.source, place.target
    return [place.line, *(word and (word.start, word.end) for word in words)]
