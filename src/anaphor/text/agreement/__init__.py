"""Which pronouns agree with their antecedent, and copies of a reference with the wrong one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from anaphor.core.documents import Sentence, Span
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language

_FOLDER = Path(__file__).parent
_WORD = re.compile(r"[^\W\d_]+")  # not the tokenizer's words, which may hold "-il" or "qu'elle"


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
    """

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    anaphors: tuple[str, ...]
    forms: tuple[tuple[str, ...], ...]
    rivals: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.anaphors or not self.forms or any(len({*each}) < 2 for each in self.forms):
            raise AnaphorError(
                "the table offers no choice of pronouns",
                "List some anaphors, and two or more words in each group of forms",
            )
        for word in (*self.anaphors, *self.rivals, *self.pronouns):
            if not _WORD.fullmatch(word) or word != word.lower():
                raise AnaphorError(f"'{word}' is not one word in lower case", "Use only letters")

    @cached_property
    def pronouns(self) -> list[str]:
        return sorted({word for group in self.forms for word in group})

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
        others = {word for group in self.forms if right in group for word in group} - {right}
        for wrong in sorted(others):
            word = wrong.capitalize() if written[0].isupper() else wrong
            shift = len(word) - len(written)
            offsets = [
                (first + shift * (first >= end), last + shift * (last >= end))
                for first, last in reference.offsets
            ]
            text = reference.text[:start] + word + reference.text[end:]
            yield Swap(Sentence(text, offsets), (start, start + len(word)), right, wrong)


def bundled_table(src: str, tgt: str) -> Path:
    path = _FOLDER / f"{base_language(tgt)}.yaml"
    if base_language(src) != "en" or not path.is_file():
        known = ", ".join(f"en-{each.stem}" for each in sorted(_FOLDER.glob("*.yaml")))
        raise AnaphorError(
            f"there is no table of pronouns to make negatives for {src}-{tgt}, only for {known}",
            "Write one with the keys anaphors and forms, and name its file under negatives.table",
        )
    return path
