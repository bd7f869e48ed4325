"""Checks before scores: what is wrong with an output, held against its source and reference.

docs/checks.md says what each kind means, and how well it is found. Single lines are checked in
`text/line_checks.py`, and shifts are found in `corpus/shifts.py`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from anaphor.core.languages import language_name
from anaphor.corpus.shifts import is_reordered, shifts_from_references, shifts_from_sources
from anaphor.evaluation.metric import Segments
from anaphor.text.identification import other_language, require_language
from anaphor.text.line_checks import line_problem

# What a kind of problem says of the lines that have it.
KINDS = {
    "language": "in another language",
    "collapsed": "collapsed",
    "reordered": "in another order than the test set",
    "shifted": "shifted",
    "failed": "lost to a failed request",
    "normal-form": "in another Unicode normal form than the reference",
    "doubtful": "perhaps on the wrong line",
    "empty": "empty",
    "untranslated": "left untranslated",
    "repeated": "filled with repeated text",
    "cut": "cut short",
    "added": "over twice as long as expected",
    "lost": "without a number, address or placeholder of the source",
    "garbled": "marred by broken characters or subword marks",
}
# These are no faults of translation. In over this share of lines, they leave a score meaningless.
_TOLERATED = {"shifted": 0.01, "failed": 0.01, "normal-form": 0.1}
_LISTED = 5  # sentences that a note names

_FEWEST_SENTENCES = 20  # among fewer, a handful of chance repeats would look like a collapse
_COMMONEST = 5
_MAX_EXCESS_SHARE = 0.3  # by which the commonest sentences may cover more than the references' do


@dataclass(frozen=True)
class Problem:
    """`sentence` counts from 1, and is None for a problem of the whole output. One that `spoils`
    the output leaves its scores meaningless: they get no rank and no test."""

    sentence: int | None
    kind: str
    detail: str = ""
    spoils: bool = False


def find_problems(
    lines: Sequence[str],
    sources: Sequence[str] = (),
    references: Sequence[str] = (),
    lang: str = "",
    src_lang: str = "",
    failed: Mapping[int, str] | None = None,
) -> list[Problem]:
    """Return an output's problems, those of the whole first and then by sentence.

    `sources` and `references` have a line for each of `lines`, or are absent. `failed` has the
    reason for each line, counted from 0, that an engine asked for in vain.
    """
    sources, references = (side if any(side) else () for side in (sources, references))
    # An engine that had to cut a document into lines doubts their places, but has lost nothing.
    found = {
        row: ("doubtful", "") if reason == KINDS["doubtful"] else ("failed", reason)
        for row, reason in (failed or {}).items()
    }
    rows = pairwise([("", "", ""), *zip_longest(lines, sources, references, fillvalue="")])
    for row, (before, texts) in enumerate(rows):
        if problem := line_problem(texts, src_lang, lang, before):
            found.setdefault(row, problem)
    shifts = []
    if references or sources:
        find_shifts = shifts_from_references if references else shifts_from_sources
        shifts = find_shifts(lines, references or sources)
    for shift in shifts:
        # A line that is out of place is of course too short or too long for that place.
        found = {n: found[n] for n in found if n not in shift.rows or found[n][0] == "failed"}
        first, last, offset = shift.rows.start + 1, shift.rows.stop, shift.offset
        detail = f"sentences {first} to {last} translate {first + offset} to {last + offset}"
        found[shift.rows.start] = "shifted", detail
    affected = Counter(kind for kind, _ in found.values())
    affected["shifted"] = sum(len(shift.rows) for shift in shifts)
    spoiling = {kind for kind, share in _TOLERATED.items() if affected[kind] > share * len(lines)}
    problems = [
        Problem(row + 1, kind, detail, kind in spoiling)
        for row, (kind, detail) in sorted(found.items())
    ]
    signs = _repetition(lines, references or sources), _shortness(lines, references)
    if "failed" not in spoiling and (figures := ", and ".join(filter(None, signs))):
        return [Problem(None, "collapsed", figures, spoils=True), *problems]
    if "shifted" not in spoiling and is_reordered(lines, references):
        return [Problem(None, "reordered", "its lines fit other references", spoils=True)]
    if other := other_language(lines, lang):
        detail = f"{language_name(other)}, not {language_name(lang)}"
        return [Problem(None, "language", detail, spoils=True), *problems]
    return problems


def require_languages(segments: Segments) -> None:
    """Refuse a test set that is not in its stated languages, as when its sides are swapped."""
    require_language(segments.sources, segments.src_lang, "the source")
    require_language(segments.references, segments.lang, "the reference")


def why_spoiled(problems: Sequence[Problem]) -> str | None:
    """Say why an output's scores are meaningless, if they are."""
    return describe([problem for problem in problems if problem.spoils]) or None


def describe(problems: Sequence[Problem]) -> str:
    """Sum up one output's problems, as in "2 lines are cut short (sentences 4, 17)"."""
    clauses = []
    for kind, wording in KINDS.items():
        if not (same := [problem for problem in problems if problem.kind == kind]):
            continue
        first = same[0]
        if first.sentence is None:
            clauses.append(f"it is {wording} ({first.detail})")
        elif kind == "shifted":
            clauses.append(f"it is {wording} from sentence {first.sentence} on ({first.detail})")
        elif len(same) == 1:
            clauses.append(f"1 line is {wording} (sentence {first.sentence})")
        else:
            numbers = ", ".join(str(problem.sentence) for problem in same[:_LISTED])
            more = ", …" * (len(same) > _LISTED)
            clauses.append(f"{len(same):,} lines are {wording} (sentences {numbers}{more})")
    return "; ".join(clauses)


def _repetition(hypotheses: Sequence[str], references: Sequence[str]) -> str | None:
    """Return the figures that show a model to say the same again and again, if it does.

    The references are the yardstick, since dialogues and generated text repeat themselves a lot.
    """
    if (total := len(references)) < _FEWEST_SENTENCES:
        return None
    ours, theirs = Counter(hypotheses), Counter(references)
    if 2 * len(ours) < len(theirs):
        return f"{len(ours):,} distinct among {total:,} sentences, against {len(theirs):,}"
    # A model can fall back on a stock sentence for much of the text, and vary on the rest.
    share, usual = (sum(n for _, n in side.most_common(_COMMONEST)) for side in (ours, theirs))
    if share - usual > _MAX_EXCESS_SHARE * total:
        return (
            f"its {_COMMONEST} commonest sentences make up {share / total:.0%}, "
            f"against {usual / total:.0%}"
        )
    return None


def _shortness(hypotheses: Sequence[str], references: Sequence[str]) -> str | None:
    # Characters, since Chinese and Japanese put no spaces between words.
    ours, theirs = (
        sum(len(line) - line.count(" ") for line in side) for side in (hypotheses, references)
    )
    return f"{ours:,} characters, against {theirs:,}" if 2 * ours < theirs else None
