"""Which pronouns agree with their antecedent, and copies of a reference with the wrong one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, permutations
from pathlib import Path

from anaphor.core.documents import Sentence, Span
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.core.validation import blaming, parse, under
from anaphor.core.yaml_files import read_yaml
from anaphor.text.language_files import language_file, languages_with

_WORD = re.compile(r"[^\W\d_]+")  # not the tokenizer's words, which may hold "-il" or "qu'elle"
_BEFORE_A_SENTENCE = re.compile(r"(?:^|[.!?:])\W*")
_PHRASE = re.compile(rf"\b({_WORD.pattern})(?=((?: {_WORD.pattern}){{1,3}}))")


@dataclass(frozen=True)
class Swap:
    """`sentence` is a reference with the characters `span`, which were `right`, made `wrong`."""

    sentence: Sentence
    span: Span
    right: str
    wrong: str


@dataclass(frozen=True)
class AgreementTable:
    """anaphors: source pronouns whose translation depends on their antecedent's.
    forms:    groups of target pronouns that fill one role, and differ in agreement.
    rivals:   other source words that those translate. A sentence with one is passed over.
    determiners: for a target pronoun, the articles and the like of nouns that it can stand for.
    handicaps: the nats that `--context` takes from a pronoun which models write too readily. It
              chooses among the forms only for a table that has some, which must be of a language
              in which no other word changes with the pronoun.
    """

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    anaphors: tuple[str, ...]
    forms: tuple[tuple[str, ...], ...]
    rivals: tuple[str, ...] = ()
    determiners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    handicaps: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.anaphors or not self.forms or any(len({*group}) < 2 for group in self.forms):
            raise AnaphorError(
                "the table offers no choice of pronouns",
                "List some anaphors, and two or more words in each group of forms",
            )
        for word in self.determiners.keys() - self.pronouns:
            raise AnaphorError(f"'{word}' has determiners, but no forms", "Add it to a group")
        for word in chain(self.anaphors, self.rivals, self.pronouns, *self.determiners.values()):
            if not _WORD.fullmatch(word) or word != word.lower():
                raise AnaphorError(f"'{word}' is not one word in lower case", "Use only letters")

    @cached_property
    def pronouns(self) -> list[str]:
        """All forms. Stored negatives number them in this order."""
        return sorted({word for group in self.forms for word in group})

    def has_anaphor(self, src: str) -> bool:
        return any(word.lower() in self.anaphors for word in _WORD.findall(src))

    def pairs(self, src: str, tgt: str) -> list[tuple[Span, Span]]:
        """Return the characters of each anaphor and of its translation. They are matched in
        order, and only if the two sentences have equally many."""
        words = list(_WORD.finditer(src))
        if any(word[0].lower() in self.rivals for word in words):
            return []
        anaphors = [word.span() for word in words if word[0].lower() in self.anaphors]
        # Inside a sentence a capital makes another word, such as the polite "Sie".
        written = [
            word.span()
            for number, word in enumerate(_WORD.finditer(tgt))
            if (word[0] if number else word[0].lower()) in self.pronouns
        ]
        return list(zip(anaphors, written, strict=True)) if len(anaphors) == len(written) else []

    def swaps(self, reference: Sentence, span: Span) -> Iterator[Swap]:
        """Yield the reference with each other form of the pronoun at `span`."""
        start, end = span
        written = reference.text[start:end]
        right = written.lower()
        for wrong in self._other_forms(right):
            word = _cased_like(written, wrong)
            shift = len(word) - len(written)
            offsets = [
                (first + shift * (first >= end), last + shift * (last >= end))
                for first, last in reference.offsets
            ]
            text = reference.text[:start] + word + reference.text[end:]
            yield Swap(Sentence(text, offsets), (start, start + len(word)), right, wrong)

    def variants(self, text: str) -> list[str]:
        """Return a translation, and copies with another form for one of its pronouns or for all
        that are alike. "Es ist alt, und es ist grün" seldom has only one of its two wrong."""
        written, texts = self._written(text), [text]
        for pronoun in written:
            alike = [other for other in written if other[0].lower() == pronoun[0].lower()]
            for form in self._other_forms(pronoun[0].lower()):
                texts += _replaced(text, [pronoun], form), _replaced(text, alike, form)
        return [*dict.fromkeys(texts)]

    def handicap(self, text: str) -> float:
        """Return the sum of the handicaps of a translation's pronouns."""
        return sum(self.handicaps.get(word[0].lower(), 0) for word in self._written(text))

    def _written(self, text: str) -> list[re.Match[str]]:
        """Inside a sentence a capital makes another word, such as the polite "Sie"."""
        starts = {found.end() for found in _BEFORE_A_SENTENCE.finditer(text)}
        return [
            word
            for word in _WORD.finditer(text)
            if (word[0].lower() if word.start() in starts else word[0]) in self.pronouns
        ]

    def _other_forms(self, pronoun: str) -> list[str]:
        forms = {form for group in self.forms if pronoun in group for form in group}
        return sorted(forms - {pronoun})

    def phrases(self, text: str) -> Iterator[tuple[int, int, int, list[tuple[str, str]]]]:
        """Yield where each determiner starts, where the words after it start and end, and the pairs
        of a pronoun that agrees with it and one that does not.

        A phrase ends at the first of three words that has a capital, as a German noun has, or else
        after one word.
        """
        for found in _PHRASE.finditer(text):
            if choices := self._choices.get(found[1].lower()):
                words = list(_WORD.finditer(text, *found.span(2)))
                noun = next((word for word in words if word[0][0].isupper()), words[0])
                yield found.start(), words[0].start(), noun.end(), choices

    @cached_property
    def _choices(self) -> dict[str, list[tuple[str, str]]]:
        known, choices = self.determiners, defaultdict(list)
        pairs = {pair for group in self.forms for pair in permutations(group, 2)}
        for right, wrong in sorted(pair for pair in pairs if {*pair} <= known.keys()):
            for determiner in sorted({*known[right]} - {*known[wrong]}):
                choices[determiner].append((right, wrong))
        return choices


def _cased_like(model: str, word: str) -> str:
    return word.capitalize() if model[0].isupper() else word


def _replaced(text: str, words: Sequence[re.Match[str]], form: str) -> str:
    for word in reversed(words):
        text = text[: word.start()] + _cased_like(word[0], form) + text[word.end() :]
    return text


def table_of_choices(src: str, tgt: str) -> AgreementTable | None:
    """Return our table for a language pair, if `--context` can choose pronouns by it."""
    path = language_file(tgt, "negatives.yaml")
    table = read_table(path) if base_language(src) == "en" and path.is_file() else None
    return table if table and table.handicaps else None


def bundled_table(src: str, tgt: str) -> Path:
    """Return the file of our table for a language pair, or refuse the pair."""
    path = language_file(tgt, "negatives.yaml")
    if base_language(src) != "en" or not path.is_file():
        known = ", ".join(f"en-{lang}" for lang in languages_with("negatives.yaml"))
        raise AnaphorError(
            f"there is no table of pronouns to make negatives for {src}-{tgt}, only for {known}",
            "Write one with the keys anaphors and forms, and name its file under negatives.table",
        )
    return path


def read_table(path: str | Path) -> AgreementTable:
    """Read and check a table, ours or a user's."""
    fields = read_yaml(Path(path)) or {}
    with blaming(Path(path)), under():
        return parse(AgreementTable, fields)
