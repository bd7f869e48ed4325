"""Checks before scores: what is wrong with an output, held against its source and reference.

docs/checks.md states the thresholds.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rapidfuzz import fuzz

from anaphor.core.languages import base_language, language_name
from anaphor.evaluation.shifts import shifts_from_references, shifts_from_sources
from anaphor.text.identification import other_language

# What a kind of problem says of the lines that have it.
KINDS = {
    "language": "in another language",
    "collapsed": "collapsed",
    "shifted": "shifted",
    "failed": "lost to a failed request",
    "normal-form": "in another Unicode normal form than the reference",
    "doubtful": "perhaps on the wrong line",
    "empty": "empty",
    "untranslated": "left untranslated",
    "repeated": "filled with repeated text",
    "cut": "cut short",
    "added": "over twice as long as expected",
    "garbled": "marred by broken characters or subword marks",
}
# These are no faults of translation. In over this share of lines, they leave a score meaningless.
_TOLERATED = {"shifted": 0.01, "failed": 0.01, "normal-form": 0.1}
_LISTED = 5  # sentences that a note names

_SHORT_LINE = 20  # characters, which are too few to judge a length by
_LETTERS_PER_CHARACTER = {"zh": 3.0, "ja": 2.0, "ko": 2.0}
_SENTENCE_END = re.compile(r"[.!?…。！？؟।]\W*$")
_ADDRESS = re.compile(r"<[^<>]*>|[!-~]*(?:://|www\.|[@#_%{])[!-~]*")
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d]{2,}")
_DEBRIS = ("\ufffd", "@@ ", "▁", "<unk>")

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
    for row, problem in _of_lines(lines, sources, references, lang, src_lang):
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
    if other := other_language(lines, lang):
        detail = f"{language_name(other)}, not {language_name(lang)}"
        return [Problem(None, "language", detail, spoils=True), *problems]
    return problems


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


def _of_lines(
    lines: Sequence[str],
    sources: Sequence[str],
    references: Sequence[str],
    lang: str,
    src_lang: str,
) -> Iterator[tuple[int, tuple[str, str]]]:
    """Yield each line's row with the kind and detail of the first problem that it has."""
    src_lang, lang = base_language(src_lang), base_language(lang)
    growth = _LETTERS_PER_CHARACTER.get(src_lang, 1) / _LETTERS_PER_CHARACTER.get(lang, 1)
    is_translation = not lang or lang != src_lang
    before = "", "", ""
    for row, texts in enumerate(zip_longest(lines, sources, references, fillvalue="")):
        line, source, reference = texts
        # A free reference or a terse source alone must raise no alarm, so both have to agree.
        lengths = [length for length in (len(reference), round(growth * len(source))) if length]
        least, most = min(lengths, default=len(line)), max(lengths, default=len(line))
        if not line.strip():
            if (source + reference).strip():
                yield row, ("empty", "")
        elif _differs_in_form(line, reference):
            yield row, ("normal-form", "")
        elif is_translation and _is_copy(line, source, reference):
            yield row, ("untranslated", "")
        elif _repeats(texts, before):
            yield row, ("repeated", "it repeats the line before")
        elif len(line) > 1.5 * most + _SHORT_LINE and _loops(line, reference or source):
            yield row, ("repeated", "it repeats itself")
        elif len(line) > 2 * most + _SHORT_LINE:
            yield row, ("added", f"{len(line):,} characters, where about {most:,} are expected")
        elif least > _SHORT_LINE and _is_cut(line, [source, reference], least):
            yield row, ("cut", f"{len(line):,} characters, where about {least:,} are expected")
        elif debris := [
            mark for mark in _DEBRIS if mark in line and mark not in source + reference
        ]:
            yield row, ("garbled", f"it has '{debris[0].strip()}'")
        before = texts


def _differs_in_form(line: str, reference: str) -> bool:
    """Whether the two write a letter such as "ü" in different ways, which no metric matches."""
    ours, theirs = (unicodedata.normalize("NFC", text) for text in (line, reference))
    if (ours, theirs) == (line, reference):
        return False
    return any((letter in line) != (letter in reference) for letter in {*ours} & {*theirs})


def _is_copy(line: str, source: str, reference: str) -> bool:
    """Names, addresses and whatever the reference keeps too are rightly copied."""
    if not fuzz.ratio(line, source, score_cutoff=90):
        return False
    kept = {*_WORD.findall(line)}
    words = [word for word in _WORD.findall(_ADDRESS.sub(" ", source)) if word in kept]
    if reference:
        translated = sum(word.lower() not in reference.lower() for word in words)
        return 2 * translated > max(len(words), 2)
    return len(words) > 2 and sum(not word.istitle() for word in words) > 1


def _repeats(texts: Sequence[str], before: Sequence[str]) -> bool:
    """Whether a line has all of the line before, though source and reference say other things."""
    if len(before[0]) <= _SHORT_LINE or before[0] not in texts[0]:
        return False
    pairs = [pair for pair in zip(before[1:], texts[1:], strict=True) if all(pair)]
    return bool(pairs) and all(fuzz.partial_ratio(*pair) < 70 for pair in pairs)


def _loops(line: str, model: str) -> bool:
    def novelty(text: str) -> float:
        return len({text[start : start + 8] for start in range(len(text))}) / len(text)

    return novelty(line) < 0.6 * novelty(model)


def _is_cut(line: str, models: Sequence[str], expected: int) -> bool:
    """It is far too short, or it is short and stops in the middle of a sentence."""
    if len(line) >= 0.7 * expected:
        return False
    ends, *should_end = (_SENTENCE_END.search(text[-9:]) for text in (line, *filter(None, models)))
    return 3 * len(line) < expected or (all(should_end) and not ends)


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
