"""What CRC's ranker learns from: English sentences, and copies of them with one wrong pronoun."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from anaphor.evaluation.pronouns.sets import pronouns_of
from anaphor.evaluation.words import plain_words
from anaphor.text.language_files import pronoun_lists

_ROLES = [words for name, words in pronoun_lists("en").items() if name.startswith("role ")]
_PRONOUNS = pronouns_of("en")


@dataclass(frozen=True)
class InContext:
    """The words of a sentence, and of the reference sentences on either side."""

    before: tuple[str, ...]
    sentence: tuple[str, ...]
    after: tuple[str, ...]

    @classmethod
    def of(cls, before: str, sentence: str, after: str) -> InContext:
        """Split three English sentences into words."""
        return cls(*map(tuple, plain_words([before, sentence, after], "en")))

    @property
    def words(self) -> tuple[str, ...]:
        return self.before + self.sentence + self.after

    @property
    def pronouns(self) -> list[int]:
        """Their places in `sentence`."""
        return [place for place, word in enumerate(self.sentence) if word.lower() in _PRONOUNS]


def swap_pronouns(references: Sequence[InContext], seed: int) -> list[InContext]:
    """Return a copy of each reference, which must hold a pronoun, with one of them replaced.

    Common pronouns are put in more often, or a ranker could just prefer them to rare ones.
    """
    chance = random.Random(seed)
    uses = Counter(each.sentence[place].lower() for each in references for place in each.pronouns)
    copies = []
    for reference in references:
        words, place = list(reference.sentence), chance.choice(reference.pronouns)
        right = words[place].lower()
        role = chance.choice([role for role in _ROLES if right in role])
        others = [word for word in role if word != right]
        (wrong,) = chance.choices(others, [1 + uses[word] for word in others])
        words[place] = wrong.title() if _takes_capital(wrong, words, place) else wrong
        copies.append(replace(reference, sentence=tuple(words)))
    return copies


def _takes_capital(pronoun: str, words: Sequence[str], place: int) -> bool:
    """Tell how to write `pronoun` in another's place, so that its case gives nothing away."""
    if pronoun == "i":
        return not "".join(words).islower()
    if words[place] == "I":
        return not place or not (words[place - 1].isalnum() or words[place - 1] == ",")
    return words[place][0].isupper()
