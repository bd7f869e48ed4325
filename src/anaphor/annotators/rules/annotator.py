"""The `rules` annotator: it analyses each sentence, and runs the sieves over a passage."""

from collections.abc import Sequence
from functools import lru_cache

from anaphor.annotators.conll.sentences import infer_sentences
from anaphor.annotators.rules.entities import Antecedent, Entities
from anaphor.annotators.rules.mentions import Analysis, analyse
from anaphor.annotators.rules.sieves import resolve
from anaphor.core.documents import Clusters, Passage

_LONGEST_SENTENCE = 200


class RulesAnnotator:
    def __init__(self, lang: str = "en", path: str | None = None, device: str = "cpu") -> None:
        # Neighbouring windows share most of their sentences.
        self._analyse = lru_cache(maxsize=256)(_analyse_segment)

    def annotate(self, passages: Sequence[Passage]) -> list[Clusters]:
        return [self.entities(passage).clusters() for passage in passages]

    def antecedents(self, passage: Passage) -> dict[int, list[Antecedent]]:
        """Return the noun phrases that each form of "it" and "they" may stand for, likeliest first.

        The keys are the pronouns' tokens. What a pronoun's probabilities leave of 1 is the chance
        that it stands for nothing, for a clause, or for a phrase that was not found.
        """
        return self.entities(passage).antecedents()

    def entities(self, passage: Passage) -> Entities:
        """Return the passage's mentions and entities, with the probabilities of its pronouns."""
        lines = [self._analyse(tuple(line)) for line in passage.sentences]
        turns = zip(lines, passage.speakers or [""] * len(lines), strict=True)
        speakers = [speaker for line, speaker in turns for _ in line]
        return resolve([part for line in lines for part in line], speakers)


def _analyse_segment(tokens: tuple[str, ...]) -> list[Analysis]:
    """Analyse a segment, which can hold anything from no sentence to a whole document."""
    return [
        analyse(sentence[start : start + _LONGEST_SENTENCE])
        for sentence in infer_sentences(tokens)
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    ]
