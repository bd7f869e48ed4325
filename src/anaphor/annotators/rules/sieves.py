"""Links mentions in passes, the most precise first, so that later passes see whole entities.

Names and nouns are looked up in indexes and a pronoun sees a fixed number of mentions, so the time
is linear in the passage's length. The weights were set on OntoGUM's training and development data.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, groupby

from anaphor.annotators.rules.entities import Entities
from anaphor.annotators.rules.lexicon import HE, IT, SHE, THEY, WE, YOU, I
from anaphor.annotators.rules.mentions import Analysis
from anaphor.annotators.rules.phrases import (
    BARE,
    DEFINITE,
    LOCATION,
    MODIFIER,
    OBJECT,
    OBLIQUE,
    OWNER,
    PREDICATE,
    SUBJECT,
    Mention,
)
from anaphor.annotators.rules.tagging import NAME, NOUN, PRONOUN
from anaphor.core.documents import Clusters

_SALIENCE_OF_ROLE = {
    SUBJECT: 3.0,
    OBJECT: 2.0,
    OWNER: 1.5,
    PREDICATE: 0.5,
    OBLIQUE: 0.0,
    LOCATION: -1.0,
    MODIFIER: -3.0,
}
_LOWEST_SCORE = -7.0
_MENTIONS_IN_VIEW = 40
_HEADS_IN_VIEW = 5


def resolve(sentences: Sequence[Analysis], speakers: Sequence[str]) -> Clusters:
    """`speakers` names who said each sentence, with "" where that is not known."""
    entities = Entities(sentences)
    _link_participants(entities, speakers)
    for sieve in (_link_names, _link_heads, _link_pronouns):
        sieve(entities)
    return entities.clusters()


def _link_participants(entities: Entities, speakers: Sequence[str]) -> None:
    """Link each speaker's "I" and "we", and "you" to the "I" of whoever is spoken to. Inside
    quotation marks they are other people."""
    quotes_before = list(accumulate((each.quotes for each in entities.sentences), initial=0))
    listeners = _listeners(speakers)
    first: dict[tuple[int, str, int], int] = {}
    for index, mention in enumerate(entities.mentions):
        if mention.agreement & (I | WE | YOU):
            sentence = entities.sentence_of[index]
            quoted = (quotes_before[sentence] + mention.quotes_before) % 2
            who = mention.agreement, speakers[sentence], quoted
            if mention.agreement & YOU and listeners[sentence] and not quoted:
                who = I, listeners[sentence], quoted
            entities.merge(index, first.setdefault(who, index))


def _listeners(speakers: Sequence[str]) -> list[str]:
    """A turn answers the last other speaker. The first turn speaks to the next."""
    turns = [(speaker, len([*own])) for speaker, own in groupby(speakers)]
    names = [speaker for speaker, _ in turns]
    before = [*(names[1:2] or [""]), *names]
    return [other for other, (_, size) in zip(before, turns, strict=False) for _ in range(size)]


def _link_names(entities: Entities) -> None:
    """Link a name to the same name, to the full name of a person, or to what it abbreviates."""
    known: dict[tuple[str, ...], int] = {}
    for index, mention in enumerate(entities.mentions):
        if mention.kind != NAME:
            continue
        name = (*mention.words, mention.complement) if mention.complement else mention.words
        if name in known and not _nested(entities, known[name], index):
            entities.merge(index, known[name])
        known[name] = index
        if len(mention.words) > 1 and not mention.complement:
            if mention.agreement & (HE | SHE) and mention.article == BARE:
                known[name[-1:]] = index
                known.setdefault(name[:1], index)
            known.setdefault(("".join(word[:1] for word in name),), index)


def _link_heads(entities: Entities) -> None:
    """Link a definite phrase to the nearest one with its head, unless it says something new."""
    by_head: dict[str, list[int]] = {}
    for index, mention in enumerate(entities.mentions):
        if mention.kind == PRONOUN:
            continue
        earlier = by_head.setdefault(mention.head, [])
        if earlier and mention.kind == NOUN and mention.article == DEFINITE:
            for candidate in reversed(earlier[-_HEADS_IN_VIEW:]):
                repeats = _repeats(mention, entities.mentions[candidate])
                if repeats and not _nested(entities, candidate, index):
                    entities.merge(index, candidate)
                    break
        earlier.append(index)


def _repeats(mention: Mention, earlier: Mention) -> bool:
    return (
        mention.owner in ("", earlier.owner)
        and mention.complement in ("", earlier.complement)
        and all(word in earlier.words for word in mention.words)
    )


def _nested(entities: Entities, earlier: int, later: int) -> bool:
    return (
        entities.sentence_of[earlier] == entities.sentence_of[later]
        and entities.mentions[later].start < entities.mentions[earlier].end
    )


def _link_pronouns(entities: Entities) -> None:
    """Link a third-person pronoun backwards or, where its sentence ends in a colon, forwards."""
    for index, mention in enumerate(entities.mentions):
        if mention.kind != PRONOUN or not mention.agreement & (HE | SHE | IT | THEY):
            continue
        sentence = entities.sentence_of[index]
        referent = _antecedent(entities, index)
        settled = referent is not None and entities.sentence_of[referent] == sentence
        if entities.sentences[sentence].points_forward and not settled:
            referent = _postcedent(entities, index) or referent
        if referent is not None:
            entities.merge(index, referent)


def _antecedent(entities: Entities, index: int) -> int | None:
    """Return the most salient mention before a pronoun that agrees with it."""
    pronoun, sentence = entities.mentions[index], entities.sentence_of[index]
    best, best_score = None, _LOWEST_SCORE
    for candidate in reversed(range(max(index - _MENTIONS_IN_VIEW, 0), index)):
        entity = entities.root(candidate)
        agreement = entities.agreement[entity]
        if not agreement & pronoun.agreement:
            continue
        other, distance = entities.mentions[candidate], sentence - entities.sentence_of[candidate]
        if distance == 0 and _is_barred(pronoun, other):
            continue
        score = _salience(other) - 3.0 * distance**0.7 - 0.1 * (index - candidate)
        if agreement & IT and pronoun.agreement != IT:
            score -= 2.5  # "they" for a company, or "she" for a name that may be a town's
        elif agreement == IT and entities.only_pronouns[entity]:
            score -= 2.0  # an "it" that found no noun often stands for none
        if score > best_score:
            best, best_score = candidate, score
    return best


def _is_barred(pronoun: Mention, other: Mention) -> bool:
    """Tell whether syntax keeps two mentions of a sentence apart, as in "Ann saw her"."""
    if other.start == pronoun.start:
        return True
    if pronoun.role == OWNER or pronoun.head.endswith(("self", "selves")):
        return False
    clause_mates = other.clause == pronoun.clause and other.role in (SUBJECT, OBJECT)
    return clause_mates or other.end > pronoun.start


def _salience(mention: Mention) -> float:
    score = _SALIENCE_OF_ROLE[mention.role]
    if mention.kind == PRONOUN and mention.agreement != IT:
        score += 1.0  # who was a pronoun last is still the topic
    if mention.kind == NOUN and mention.agreement == IT and mention.article == BARE:
        score -= 1.5  # a mass noun, or a word that was wrongly taken for a noun
    return score if mention.prominent else score - 4.0


def _postcedent(entities: Entities, index: int) -> int | None:
    """Return the most salient phrase of the next sentence that agrees with a pronoun."""
    mentions, sentence = entities.mentions, entities.sentence_of[index]
    candidates = (
        at
        for at in range(index + 1, min(index + _MENTIONS_IN_VIEW, len(mentions)))
        if entities.sentence_of[at] == sentence + 1
        and mentions[at].kind != PRONOUN
        and mentions[at].prominent
        and mentions[at].agreement & mentions[index].agreement
    )
    return max(candidates, key=lambda at: _salience(mentions[at]), default=None)
