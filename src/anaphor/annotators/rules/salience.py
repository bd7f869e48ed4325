"""The entities that a pronoun can stand for, and how much each is in the reader's mind."""

from __future__ import annotations

from typing import NamedTuple

from anaphor.annotators.rules.entities import Entities
from anaphor.annotators.rules.lexicon import IT
from anaphor.annotators.rules.phrases import (
    BARE,
    LOCATION,
    MODIFIER,
    OBJECT,
    OBLIQUE,
    OWNER,
    PREDICATE,
    SUBJECT,
    Mention,
)
from anaphor.annotators.rules.tagging import NOUN, PRONOUN

LOWEST_SALIENCE = -7.0  # of an antecedent, unless something else speaks for it

_SALIENCE_OF_ROLE = {
    SUBJECT: 3.0,
    OBJECT: 2.0,
    OWNER: 1.5,
    PREDICATE: 0.5,
    OBLIQUE: 0.0,
    LOCATION: -1.0,
    MODIFIER: -3.0,
}
_COST_OF_SENTENCES = [3.0 * distance**0.7 for distance in range(12)]
_MENTIONS_IN_VIEW = 40
_MOST_CANDIDATES = 10


class Candidate(NamedTuple):
    mention: int  # the index of an entity's latest mention
    salience: float  # of its most salient one


def candidates(entities: Entities, index: int) -> list[Candidate]:
    """Return the entities before a pronoun that agree with it, the nearest first."""
    pronoun, sentence = entities.mentions[index], entities.sentence_of[index]
    found: dict[int, Candidate] = {}
    for earlier in reversed(range(max(index - _MENTIONS_IN_VIEW, 0), index)):
        distance = sentence - entities.sentence_of[earlier]
        if distance >= len(_COST_OF_SENTENCES) or len(found) == _MOST_CANDIDATES:
            break
        other = entities.mentions[earlier]
        if not other.agreement & pronoun.agreement or (not distance and _is_barred(pronoun, other)):
            continue
        entity = entities.root(earlier)
        agreement = entities.agreement[entity]
        if not agreement & pronoun.agreement:
            continue
        score = salience(other) - _COST_OF_SENTENCES[distance] - 0.1 * (index - earlier)
        if agreement & IT and pronoun.agreement != IT:
            score -= 2.5  # "they" for a company, or "she" for a name that may be a town's
        elif agreement == IT and entities.only_pronouns[entity]:
            score -= 2.0  # an "it" that found no noun often stands for none
        if entity not in found:
            found[entity] = Candidate(earlier, score)
        elif score > found[entity].salience:
            found[entity] = Candidate(found[entity].mention, score)
    return list(found.values())


def salience(mention: Mention) -> float:
    """Return how much a mention stands out in its own sentence."""
    score = _SALIENCE_OF_ROLE[mention.role]
    if mention.kind == PRONOUN and mention.agreement != IT:
        score += 1.0  # who was a pronoun last is still the topic
    if mention.kind == NOUN and mention.agreement == IT and mention.article == BARE:
        score -= 1.5  # a mass noun, or a word that was wrongly taken for a noun
    return score if mention.prominent else score - 4.0


def _is_barred(pronoun: Mention, other: Mention) -> bool:
    """Tell whether syntax keeps two mentions of a sentence apart, as in "Ann saw her"."""
    if other.start == pronoun.start:
        return True
    if pronoun.role == OWNER or pronoun.head.endswith(("self", "selves")):
        return False
    same_verb = other.role == SUBJECT or (other.role == OBJECT and other.verb_at == pronoun.verb_at)
    return (same_verb and other.clause == pronoun.clause) or other.end > pronoun.start
