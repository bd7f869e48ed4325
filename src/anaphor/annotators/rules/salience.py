"""The entities that a pronoun can stand for, and how much each is in the reader's mind."""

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
_MENTIONS_IN_VIEW = 40
_WIDEST_GAP = 5.5  # in salience, between two candidates


def candidates(entities: Entities, index: int) -> dict[int, float]:
    """Return the entities before a pronoun that agree with it, the nearest first.

    Each is given by its latest mention, with the salience of its most salient one.
    """
    mentions, pronoun = entities.mentions, entities.mentions[index]
    in_view = range(index - 1, max(index - _MENTIONS_IN_VIEW, 0) - 1, -1)
    latest: dict[int, int] = {}
    found: dict[int, float] = {}
    least = LOWEST_SALIENCE - _WIDEST_GAP
    for earlier in in_view:
        other = mentions[earlier]
        if not other.agreement & pronoun.agreement:
            continue
        distance = entities.sentence_of[index] - entities.sentence_of[earlier]
        cost = 3.0 * distance**0.7 + 0.1 * (index - earlier)
        if _SALIENCE_OF_ROLE[SUBJECT] - cost < least:
            break
        if distance == 0 and _is_barred(pronoun, other):
            continue
        entity = entities.root(earlier)
        agreement = entities.agreement[entity]
        if not agreement & pronoun.agreement:
            continue
        score = salience(other) - cost
        if agreement & IT and pronoun.agreement != IT:
            score -= 2.5  # "they" for a company, or "she" for a name that may be a town's
        elif agreement == IT and entities.only_pronouns[entity]:
            score -= 2.0  # an "it" that found no noun often stands for none
        mention = latest.setdefault(entity, earlier)
        if score > found.get(mention, least):
            found[mention] = score
            least = max(least, score - _WIDEST_GAP)
    return {mention: score for mention, score in found.items() if score > least}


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
