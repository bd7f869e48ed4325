"""A language's pronouns of the third person, and the nouns that each agrees with."""

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.discourse.noun_gender import Chances
from anaphor.evaluation.discourse.word_lists import WordList

_UNKNOWN_AGREES = 0.3  # the chance that a noun that was not found would agree


class Paradigm:
    """A table of pronouns [singular or plural, gender, role]. The first role is the subject's."""

    def __init__(self, words: WordList) -> None:
        genders = words.genders.values()
        rows = (
            [gender.singular.split() for gender in genders],
            [gender.plural.split() for gender in genders],
        )
        self._table = np.array(rows)

    def agreement(self, pronoun: str, noun: Chances | None) -> float:
        """Return the chance that it agrees with a noun, which is None if it was not found."""
        return _UNKNOWN_AGREES if noun is None else noun[self._stands_for(pronoun)].sum()

    def are_alike(self, pronoun: str, other: str) -> bool:
        """Tell whether two pronouns can stand for one noun, as "er" and "ihn" can."""
        return bool((self._stands_for(pronoun) & self._stands_for(other)).any())

    def is_only_subject(self, pronoun: str) -> bool:
        """Tell whether a pronoun has no other role."""
        return pronoun not in self._table[..., 1:]

    def in_place_of(self, pronoun: str, noun: Chances, is_subject: bool) -> str:
        """Return the pronoun that has the same role, and agrees with a noun."""
        return str(self._table[..., self._role(pronoun, is_subject)].flat[noun.argmax()])

    def rivals(self, pronoun: str, is_subject: bool) -> tuple[str, ...]:
        """Return the pronouns of its number and role that have another gender."""
        number = self._stands_for(pronoun).any(1).argmax()
        forms = self._table[number, :, self._role(pronoun, is_subject)]
        return tuple(sorted({*forms.tolist()} - {pronoun}))

    def _stands_for(self, pronoun: str) -> NDArray[np.bool_]:
        return np.any(self._table == pronoun, axis=-1)

    def _role(self, pronoun: str, is_subject: bool) -> int:
        """The German "sie" has two roles, so the source decides."""
        roles = np.flatnonzero((self._table == pronoun).any((0, 1)))
        return roles[0] if is_subject or roles[0] else roles[-1]
