"""Whether a text is in the language that it is said to be in, by py3langid (Lui and Baldwin 2012).

A wrong refusal stops a user's work, so whatever is doubtful passes.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language, language_name, language_tag

_LINES = 200  # that are read, from all over the text
_PASSAGES = 20  # that are identified, each with one vote
_PASSAGE_BYTES = 150
_MAJORITY = 0.8
_FEWEST_LETTER_PAIRS = 80  # distinct ones: a shorter or more monotonous text shows no language
_SHORTEST_LINE = 25  # bytes
_LINE_MARGIN = 30  # in log-probability
_SHORTEST_PHRASE, _PHRASE_MARGIN = 8, 8  # the same, among a few languages
# The identifier takes these for one another, or writers mix them.
_CLOSE = (
    *("af nl", "ar ary arz", "bg mk", "bs hr sr", "cs sk", "da nb nn no", "en pcm", "gl pt"),
    *("an es ext gl", "hbo he", "hi mr ne sa", "id jv ms", "wuu yue zh", "xh zu"),
)
_NO_LANGUAGE = "zxx"
_NO_PROSE = "pcm"  # Nigerian Pidgin, for which it takes lines of code
_NOT_WORDS = re.compile(r"<[^<>]*>|[!-~]*(?:://|[@#_\d])[!-~]*")  # markup, addresses and codes


def require_language(
    lines: Sequence[str], lang: str, what: str, path: str | Path | None = None
) -> None:
    """Refuse lines that are plainly not in `lang`. `what` names them, as in "the reference"."""
    if found := other_language(lines, lang):
        raise AnaphorError(
            f"{what} is in {language_name(found)}, not in {language_name(lang)}",
            "Check the languages, and that source and target are not swapped",
            path,
        )


def other_language(lines: Sequence[str], lang: str) -> str | None:
    """Return the language that nearly all of the text is in, if that is plainly not `lang`.

    Text passes if it is short, if its language is close to `lang`, or if `lang` is unknown to the
    identifier or names a script, as `hi-Latn` does.
    """
    stated, *subtags = language_tag(lang).split("-")
    if not stated or "latn" in subtags or not (passages := _passages(lines)):
        return None
    import py3langid

    if stated not in dict(py3langid.rank(passages[0])):
        return None
    votes = Counter(py3langid.classify(passage)[0] for passage in passages)
    found = votes.most_common(1)[0][0]
    if found in (*_kin(stated), _NO_LANGUAGE, _NO_PROSE):
        return None
    against = sum(votes[language] for language in _kin(found) - _kin(stated))
    return found if against >= _MAJORITY * len(passages) else None


@lru_cache(maxsize=4096)  # a line is checked as it is made, and again as it is printed
def other_language_of_line(line: str, lang: str) -> str | None:
    """Return the language of one line, if that is plainly not `lang`. Names prove nothing."""
    stated, *subtags = language_tag(lang).split("-")
    words = [word for word in _NOT_WORDS.sub(" ", line).split() if not word.istitle()]
    text = " ".join(words).encode(errors="replace")[: 2 * _PASSAGE_BYTES]
    if not stated or "latn" in subtags or len(text) < _SHORTEST_LINE:
        return None
    import py3langid

    (found, best), *_ = ranked = py3langid.rank(text)
    as_stated = max((score for language, score in ranked if language in _kin(stated)), default=best)
    return found if best - as_stated > _LINE_MARGIN and found != _NO_LANGUAGE else None


def is_rather_in(text: str, rivals: Collection[str], lang: str) -> bool:
    """Whether a few words are in one of `rivals`, and not in `lang`. Among so few languages, far
    less text decides. If the identifier lacks `lang`, the best of all others stands for it."""
    stated, text = base_language(lang), _NOT_WORDS.sub(" ", text)
    if len(text.encode(errors="replace")) < _SHORTEST_PHRASE:
        return False
    import py3langid

    (found, best), *_ = ranked = py3langid.rank(text)
    # Japanese may be all in Chinese characters.
    kin = _kin(stated) | (_kin("zh") if stated == "ja" else set())
    if found in kin or _kin(found).isdisjoint(map(base_language, rivals)):
        return False
    others = (score for language, score in ranked if language not in _kin(found))
    return bool(best - dict(ranked).get(stated, next(others)) > _PHRASE_MARGIN)


@lru_cache(maxsize=256)
def _kin(language: str) -> set[str]:
    return {language}.union(*(group for group in map(str.split, _CLOSE) if language in group))


def _is_names(line: str) -> bool:
    words = line.split()
    return 3 * sum(word[0].isupper() for word in words) >= 2 * len(words)


def _passages(lines: Sequence[str]) -> list[bytes]:
    """Return an even sample of the running text, or nothing if there is too little."""
    running = filterfalse(_is_names, lines[:: len(lines) // _LINES + 1])
    sample = dict.fromkeys(line[:_PASSAGE_BYTES] for line in running)
    text = " ".join(_NOT_WORDS.sub(" ", " ".join(sample)).split())
    if len({*re.findall(r"(?=([^\W\d]{2}))", text[:2000].lower())}) < _FEWEST_LETTER_PAIRS:
        return []
    encoded = text.encode(errors="replace")
    starts = range(0, len(encoded) - _PASSAGE_BYTES + 1, _PASSAGE_BYTES)
    chosen = starts[:: len(starts) // _PASSAGES + 1]
    return [encoded[start : start + _PASSAGE_BYTES] for start in chosen]
