"""The lists behind a comparison's numbers: its cases, and its outputs' problems."""

from collections.abc import Iterator

from anaphor.analysis.cases import FIELDS, case_record
from anaphor.analysis.comparison import Comparison
from anaphor.core.formats import Record

_JUDGED = ("system", "sentence", "kind", "expected", "got", "verdict", "change")
COLUMNS = {
    "cases": (*_JUDGED, *(field for field in FIELDS if field not in _JUDGED)),
    "problems": ("system", "sentence", "problem", "detail"),
}
# The first of each pair judges words that the second has too.
_PART_OF = {"gender": "pronoun-choice", "formality-switches": "formality"}


def case_records(comparison: Comparison) -> Iterator[Record]:
    """Yield each system's cases in the order of the text, and no word twice."""
    measured = comparison.case_metrics
    metrics = [metric for metric in measured if _PART_OF.get(metric) not in measured]
    ids = [document.id for document in comparison.documents for _ in document.scored]
    for system in comparison.outputs:
        cases = (pair for metric in metrics for pair in comparison.cases(metric, system))
        for case, change in sorted(cases, key=lambda pair: pair[0].word.line):
            judged = {"expected": case.expected, "got": case.got, "verdict": case.verdict}
            record = case_record(case, ids[case.word.line])
            yield {"system": system, **record, **judged, "change": change}


def problem_records(comparison: Comparison) -> Iterator[Record]:
    """Yield what the checks find in each system's output."""
    for system, problems in comparison.problems.items():
        for problem in problems:
            values = system, problem.sentence, problem.kind, problem.detail
            yield dict(zip(COLUMNS["problems"], values, strict=True))


LISTS = {"cases": case_records, "problems": problem_records}
