"""Links mentions in passes, the most precise first, so that later passes see whole entities.

Names and nouns are looked up in indexes and a pronoun sees a fixed number of mentions, so the time
is linear in the passage's length. The weights were set on OntoGUM's training and development data.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby

from anaphor.annotators.rules.entities import Entities
from anaphor.annotators.rules.lexicon import DEMONSTRATIVES, HE, IT, SHE, THEY, WE, YOU, I
from anaphor.annotators.rules.mentions import Analysis
from anaphor.annotators.rules.phrases import BARE, DEFINITE, Mention
from anaphor.annotators.rules.ranking import probabilities
from anaphor.annotators.rules.salience import LOWEST_SALIENCE, candidates, salience
from anaphor.annotators.rules.tagging import NAME, NOUN, PRONOUN
from anaphor.annotators.rules.uses_of_it import OF_THINGS

_SHORT_SENTENCE = 9  # tokens
_LOWEST_PROBABILITY = 0.2  # of a link
_MENTIONS_AHEAD = 40
_HEADS_IN_VIEW = 5


def resolve(sentences: Sequence[Analysis], speakers: Sequence[str]) -> Entities:
    """`speakers` names who said each sentence, with "" where that is not known."""
    entities = Entities(sentences)
    _link_participants(entities, speakers)
    _link_names(entities)
    _link_heads(entities)
    _link_pronouns(entities, HE | SHE)  # which tells the names of people from those of things
    _link_pronouns(entities, IT | THEY)
    return entities


def _link_participants(entities: Entities, speakers: Sequence[str]) -> None:
    """Link each speaker's "I" and "we", and "you" to the "I" of whoever is spoken to. Inside
    quotation marks they are other people."""
    pronouns = [at for at in entities.pronouns if entities.agreement[at] & (I | WE | YOU)]
    if len(pronouns) < 2:
        return
    quotes_before = [*accumulate([sentence.quotes for sentence in entities.sentences], initial=0)]
    listeners = _listeners(speakers) if any(speakers) else speakers
    first: dict[tuple[int, str, int], int] = {}
    for index in pronouns:
        mention, sentence = entities.mentions[index], entities.sentence_of[index]
        quoted = (quotes_before[sentence] + mention.quotes_before) % 2
        who = mention.agreement, speakers[sentence], quoted
        if mention.agreement & YOU and listeners[sentence] and not quoted:
            who = I, listeners[sentence], quoted
        entities.merge(index, first.setdefault(who, index))


def _listeners(speakers: Sequence[str]) -> list[str]:
    """A turn answers the last other speaker. The first turn speaks to the next."""
    turns = [(speaker, len([*lines])) for speaker, lines in groupby(speakers)]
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
    for index, mention in enumerate(entities.mentions):
        if mention.kind == PRONOUN:
            continue
        earlier = entities.by_head.setdefault(mention.head, [])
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


def _link_pronouns(entities: Entities, forms: int) -> None:
    """Link a third-person pronoun backwards or, where its sentence ends in a colon, forwards."""
    for index in entities.pronouns:
        mention = entities.mentions[index]
        # Most often "this" and "that" stand for a clause, so they are only antecedents.
        if not mention.agreement & forms or mention.head in DEMONSTRATIVES:
            continue
        sentence = entities.sentence_of[index]
        referent = _antecedent(entities, index)
        settled = referent is not None and entities.sentence_of[referent] == sentence
        if entities.sentences[sentence].points_forward and not settled:
            referent = _postcedent(entities, index) or referent
        if referent is not None:
            entities.merge(index, referent)


def _antecedent(entities: Entities, index: int) -> int | None:
    """Return the mention before a pronoun that it most likely stands for, if any is likely."""
    found = candidates(entities, index)
    if not found:
        return None
    if entities.mentions[index].agreement & (IT | THEY):
        weighed = entities.weighed[index] = probabilities(entities, index, found)
        if not _is_plain(entities, index):
            best = max(weighed, key=weighed.__getitem__)
            return best if weighed[best] > _LOWEST_PROBABILITY else None
    best = max(found, key=found.__getitem__)
    return best if found[best] > LOWEST_SALIENCE else None


def _is_plain(entities: Entities, index: int) -> bool:
    """Tell a pronoun that is used of things in a run of short sentences, as in "Clean it!".

    Salience alone decides there. The synthetic corpus has no other pronouns, so its clusters, and
    the demo's scores, do not depend on the fitted weights.
    """
    sentence = entities.sentence_of[index]
    run = entities.sentences[max(sentence - 3, 0) : sentence + 1]
    longest = max([len(analysis.words) for analysis in run])
    return longest <= _SHORT_SENTENCE and OF_THINGS.issuperset(entities.mentions[index].uses)


def _postcedent(entities: Entities, index: int) -> int | None:
    """Return the most salient phrase of the next sentence that agrees with a pronoun."""
    mentions, sentence = entities.mentions, entities.sentence_of[index]
    candidates = (
        at
        for at in range(index + 1, min(index + _MENTIONS_AHEAD, len(mentions)))
        if entities.sentence_of[at] == sentence + 1
        and mentions[at].kind != PRONOUN
        and mentions[at].prominent
        and mentions[at].agreement & mentions[index].agreement
    )
    return max(candidates, key=lambda at: salience(mentions[at]), default=None)
