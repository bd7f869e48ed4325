"""What is wrong with one line of a translation, held against its source and any reference.

docs/checks.md says what each kind means, and how often a human translation is flagged.
"""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import fuzz

from anaphor.core.languages import base_language, language_name
from anaphor.text.identification import other_language_of_line
from anaphor.text.verbatim import VERBATIM, lost_items

Texts = tuple[str, str, str]  # a line, its source and its reference; the last two may be ""

_SHORT_LINE = 20  # characters, which are too few to judge a length by
_LONG_LINE = 250
_LETTERS_PER_CHARACTER = {"zh": 3.0, "ja": 2.0, "ko": 2.0}
_SENTENCE_END = re.compile(r"[.!?…。！？؟।]\W*$")
_NOT_WORDS = re.compile(rf"{VERBATIM.pattern}|<[^<>]*>|(?<!\S)[!-~]*[@#_][!-~]*", re.ASCII)
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d]{2,}")
_DEBRIS = ("\ufffd", "@@ ", "▁", "<unk>")


def expected_length(source: str, src: str, tgt: str) -> int:
    """Return about how many characters a translation has."""
    dense, sparse = (_LETTERS_PER_CHARACTER.get(base_language(lang), 1) for lang in (src, tgt))
    return round(len(source) * dense / sparse)


def line_problem(
    texts: Texts, src: str, tgt: str, before: Texts = ("", "", "")
) -> tuple[str, str] | None:
    """Return the kind and detail of a line's first problem. Either language may be unknown."""
    line, source, reference = texts
    # A free reference or a terse source alone must raise no alarm, so both have to agree.
    lengths = [*filter(None, (len(reference), expected_length(source, src, tgt)))]
    least, most = min(lengths, default=len(line)), max(lengths, default=len(line))
    is_translation = not tgt or base_language(tgt) != base_language(src)
    if not line.strip():
        return ("empty", "") if (source + reference).strip() else None
    if _differs_in_form(line, reference):
        return "normal-form", ""
    if is_translation and _is_copy(line, source, reference):
        return "untranslated", ""
    if _repeats(texts, before):
        return "repeated", "it repeats the line before"
    if len(line) > 1.3 * most and _loops(line, reference or source):
        return "repeated", "it repeats itself"
    if len(line) > 2 * most + _SHORT_LINE:
        return "added", f"{len(line):,} characters, where about {most:,} are expected"
    if least > _SHORT_LINE and _is_cut(line, [source, reference], least):
        return "cut", f"it ends after {len(line):,} characters, with '{line[-20:]}'"
    if lost := _lost(line, source, reference):
        return "lost", f"it lacks {lost[0]}"
    if debris := [mark for mark in _DEBRIS if mark in line and mark not in source + reference]:
        return "garbled", f"it has '{debris[0].strip()}'"
    # Identifying is slow, and a line that is like its reference needs none. Among thousands of
    # characters, far fewer match by chance than among letters.
    likeness = 30 if base_language(tgt) in _LETTERS_PER_CHARACTER else 50
    is_doubtful = is_translation and not fuzz.ratio(line, reference, score_cutoff=likeness)
    other = other_language_of_line(line, tgt) if is_doubtful else None
    if other and not other_language_of_line(reference, tgt):
        return "language", f"{language_name(other)}, not {language_name(tgt)}"
    return None


def _lost(line: str, source: str, reference: str) -> list[str]:
    """What the reference does without is no loss."""
    lost = lost_items(source, line)
    spared = lost_items(source, reference) if lost and reference else ()
    return [item for item in lost if item not in spared]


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
    words = [word for word in _WORD.findall(_NOT_WORDS.sub(" ", source)) if word in kept]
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
    """Whether much of it, or a long stretch, is said twice, beyond what `model` says twice."""

    def twice(text: str, size: int) -> int:
        return len(text) - len({text[start : start + size] for start in range(len(text))})

    share, usual = (twice(text, 6) / len(text) for text in (line, model))
    return share > usual + 0.25 or twice(line, 30) > 2 * twice(model, 30) + 30


def _is_cut(line: str, models: Sequence[str], expected: int) -> bool:
    """It is far too short, or it stops in the middle of a sentence and is short. In a long
    sentence a lost clause does not show in the length."""
    if len(line) >= 0.7 * expected and expected < _LONG_LINE:
        return False
    ends, *should_end = (_SENTENCE_END.search(text[-9:]) for text in (line, *filter(None, models)))
    return 3 * len(line) < expected or (all(should_end) and not ends)
