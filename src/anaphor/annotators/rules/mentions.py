"""Finds the mentions of one sentence, with everything that the sieves ask about them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from anaphor.annotators.rules.lexicon import (
    HE,
    IT,
    PRONOUNS,
    SHE,
    THEY,
    WORDS,
    inflected,
    is_plural,
)
from anaphor.annotators.rules.tagging import (
    ADJECTIVE,
    ADVERB,
    BE,
    CONJUNCTION,
    DETERMINER,
    GENITIVE,
    HYPHEN,
    NAME,
    NOUN,
    NUMBER,
    POSSESSIVE,
    PREPOSITION,
    PRONOUN,
    PUNCTUATION,
    RELATIVE,
    SUBORDINATOR,
    TO,
    VERB,
    VERBS,
    tag,
)

SUBJECT, OBJECT, OWNER, OBLIQUE, PREDICATE, MODIFIER = range(6)
DEFINITE, INDEFINITE, BARE = range(3)

_DEFINITE_WORDS = frozenset({"the", "this", "that", "these", "those"})
_IN_PHRASE = frozenset({NOUN, NAME, ADJECTIVE, NUMBER, HYPHEN})
_OPENS_PHRASE = frozenset({NOUN, NAME, ADJECTIVE, NUMBER, DETERMINER, POSSESSIVE})
_QUOTES = frozenset({'"', "“", "”", "``", "''"})
_PERSON_ENDINGS = ("ist", "ian")
_AGREEMENT = {
    word: agreement
    for agreement, words in [
        (HE | SHE, WORDS["person"]),
        (HE | SHE | THEY, WORDS["somebody"]),
        (HE | SHE | IT, WORDS["animal"]),
        (IT | THEY, WORDS["group"]),
        (HE, WORDS["male"]),
        (SHE, WORDS["female"]),
    ]
    for word in words
}
_UNLIKELY_ANTECEDENTS = inflected("time") | inflected("empty")


@dataclass(slots=True)
class Mention:
    """A pronoun, a name or a common noun phrase. Offsets count from the start of its sentence."""

    start: int
    end: int
    kind: str  # PRONOUN, NAME or NOUN
    head: str
    agreement: int  # the pronouns that can stand for it
    words: tuple[str, ...] = ()  # from after the determiner to the head
    complement: str = ""  # the head of an "of" phrase that follows
    article: int = BARE
    role: int = OBJECT
    clause: int = 0
    quotes_before: int = 0
    prominent: bool = True  # False for times, amounts and the like


@dataclass(slots=True)
class Analysis:
    length: int
    mentions: list[Mention]
    quotes: int
    points_forward: bool


def analyse(tokens: Sequence[str]) -> Analysis:
    words, tags = tag(tokens)
    phrases = list(_base_phrases(words, tags))
    _assign_roles(phrases, words, tags)
    inner = [mention for phrase in phrases for mention in _inner_mentions(phrase, words, tags)]
    inner += _coordinations(phrases, words)
    _attach_modifiers(phrases, words, tags)
    mentions = [
        mention
        for mention in phrases + inner
        if not (mention.head == "it" and _is_pleonastic(words, tags, mention.start))
    ]
    mentions.sort(key=lambda mention: (mention.start, -mention.end))
    quotes = [at for at, word in enumerate(words) if word in _QUOTES]
    if quotes:
        for mention in mentions:
            mention.quotes_before = sum(at < mention.start for at in quotes)
    return Analysis(len(tokens), mentions, len(quotes), words[-1:] == [":"])


def _base_phrases(words: list[str], tags: list[str]) -> Iterator[Mention]:
    """Yield pronouns, and noun phrases up to their heads, from left to right."""
    at = 0
    while at < len(words):
        start = at
        at += 1
        if tags[start] == PRONOUN:
            yield _pronoun(words, start)
        elif tags[start] in _OPENS_PHRASE:
            if words[start] in ("all", "both", "such") and tags[at] in (DETERMINER, POSSESSIVE):
                at += 1
            while _continues_phrase(words, tags, at):
                at += 1
            end = at
            while end > start and tags[end - 1] not in (NOUN, NAME, NUMBER):
                end -= 1
            if end > start and (
                tags[end - 1] != NUMBER or end - start > 1 or len(words[start]) == 4
            ):
                yield _noun_phrase(words, tags, start, end)
            elif tags[start] == POSSESSIVE:
                yield _pronoun(words, start)


def _continues_phrase(words: list[str], tags: list[str], at: int) -> bool:
    current, previous = tags[at], tags[at - 1]
    if current in (CONJUNCTION, PUNCTUATION):
        between_adjectives = previous == ADJECTIVE and tags[at + 1] == ADJECTIVE
        return between_adjectives and words[at] in ("and", "or", ",")
    if previous in (NOUN, NAME) and current in _IN_PHRASE:
        if current == ADJECTIVE:
            return (
                previous == NAME
                and tags[at + 1] in (NOUN, NAME)
                and words[at] not in ("last", "next")
            )
        return words[at] not in ("today", "yesterday", "tomorrow", "tonight")
    return current in _IN_PHRASE or current == GENITIVE


def _pronoun(words: list[str], at: int) -> Mention:
    return Mention(at, at + 1, PRONOUN, words[at], PRONOUNS[words[at]])


def _noun_phrase(words: list[str], tags: list[str], start: int, end: int) -> Mention:
    first = end
    while first > start and tags[first - 1] not in (DETERMINER, POSSESSIVE, GENITIVE):
        first -= 1
    if first == start:
        article = BARE
    elif tags[first - 1] != DETERMINER or words[first - 1] in _DEFINITE_WORDS:
        article = DEFINITE
    else:
        article = INDEFINITE
    head = words[end - 1]
    if tags[end - 1] == NOUN:
        kind, agreement = NOUN, _noun_agreement(head)
    else:
        while first < end - 1 and tags[first] in (NOUN, ADJECTIVE) and tags[end - 1] == NAME:
            first += 1
        kind, agreement = NAME, _name_agreement(words[first:end], article)
    prominent = head not in _UNLIKELY_ANTECEDENTS and tags[end - 1] != NUMBER
    return Mention(
        start, end, kind, head, agreement, tuple(words[first:end]), "", article, prominent=prominent
    )


def _noun_agreement(noun: str) -> int:
    if is_plural(noun):
        return THEY
    if noun in _AGREEMENT:
        return _AGREEMENT[noun]
    return HE | SHE | IT if noun.endswith(_PERSON_ENDINGS) else IT


def _name_agreement(name: list[str], article: int) -> int:
    if article == BARE:
        for word in name[:2]:
            if word in WORDS["male name"] or word in WORDS["male"]:
                return HE
            if word in WORDS["female name"] or word in WORDS["female"]:
                return SHE
    if name[-1] in _AGREEMENT or article != BARE:
        return _noun_agreement(name[-1])
    return HE | SHE if name[0] in WORDS["person"] else HE | SHE | IT


def _assign_roles(phrases: list[Mention], words: list[str], tags: list[str]) -> None:
    clause, reached = 0, 0
    for index, phrase in enumerate(phrases):
        before = tags[phrase.start - 1]
        after = phrase.end
        for later in phrases[index + 1 : index + 4]:
            if later.start == after + 1 and tags[after] == PREPOSITION:
                after = later.end
        while tags[after] == ADVERB:
            after += 1
        verb_follows = tags[after] in VERBS and not words[after].endswith("ing")
        if before in (PREPOSITION, TO) and not (phrase.kind == PRONOUN and verb_follows):
            phrase.role = OBLIQUE
        elif verb_follows and (before != VERB or after == phrase.end):
            phrase.role = SUBJECT
        elif before == BE or (before == ADVERB and tags[phrase.start - 2] == BE):
            phrase.role = PREDICATE
        elif before in VERBS or before in (ADVERB, PRONOUN):
            phrase.role = OBJECT
        else:
            phrase.role = phrases[index - 1].role if index and before == CONJUNCTION else OBLIQUE
        between = tags[reached : phrase.start]
        if (
            phrase.role == SUBJECT
            or SUBORDINATOR in between
            or RELATIVE in between
            or TO in between
        ):
            clause += 1
        phrase.clause, reached = clause, phrase.end


def _inner_mentions(phrase: Mention, words: list[str], tags: list[str]) -> Iterator[Mention]:
    """Yield the owners and the names inside a phrase: "[her] book", "the [Paris] office"."""
    name_start = None
    for at in range(phrase.start, phrase.end - 1):
        if tags[at] == POSSESSIVE:
            inner = _pronoun(words, at)
            inner.role = OWNER
        elif tags[at] == GENITIVE and at > phrase.start:
            inner = _noun_phrase(words, tags, phrase.start, at)
            inner.end, inner.role = at + 1, OWNER
        elif tags[at] == NAME and tags[at + 1] in (NOUN, ADJECTIVE):
            name_start = at
            while name_start > phrase.start and tags[name_start - 1] == NAME:
                name_start -= 1
            inner = _noun_phrase(words, tags, name_start, at + 1)
            inner.role = MODIFIER
        else:
            continue
        inner.clause = phrase.clause
        yield inner


def _coordinations(phrases: list[Mention], words: list[str]) -> Iterator[Mention]:
    for left, right in itertools.pairwise(phrases):
        joined = right.start == left.end + 1 and words[left.end] == "and"
        new_clause = right.role == SUBJECT and left.role != OBLIQUE
        if joined and left.kind == right.kind != PRONOUN and not new_clause:
            both = (*left.words, "and", *right.words)
            yield Mention(
                left.start,
                right.end,
                NOUN,
                " ".join(both),
                THEY,
                both,
                "",
                DEFINITE,
                right.role,
                right.clause,
            )


def _attach_modifiers(phrases: list[Mention], words: list[str], tags: list[str]) -> None:
    """Stretch each phrase over the prepositional phrases and clauses that describe it."""
    following = None
    for phrase in reversed(phrases):
        end = phrase.end
        if phrase.kind != PRONOUN and end < len(words):
            adjacent = following is not None and following.start == end + 1
            if adjacent and words[end] == "of":
                phrase.end, phrase.complement = following.end, following.head
            elif adjacent and tags[end] == PREPOSITION and phrase.role in (SUBJECT, PREDICATE):
                phrase.end = following.end
            elif tags[end] == RELATIVE:
                phrase.end = _clause_end(words, tags, end, phrase.role)
            elif words[end] == "," and tags[end + 1] == RELATIVE:
                phrase.end = _clause_end(words, tags, end + 1, phrase.role)
        following = phrase


def _clause_end(words: list[str], tags: list[str], at: int, role: int) -> int:
    while tags[at] != PUNCTUATION:
        at += 1
    return at


def _is_pleonastic(words: list[str], tags: list[str], at: int) -> bool:
    """Tell whether "it" stands for nothing: "it is raining", "it is clear that", "make it easy to"."""
    after = at + 1
    while tags[after] in (BE, ADVERB) or (tags[after] in VERBS and tags[after + 1] == BE):
        after += 1
    if after >= len(words):
        return False
    word, following = words[after], words[after + 1] if after + 1 < len(words) else ""
    if word in WORDS["weather"]:
        return True
    if word in ("seems", "seemed", "appears", "appeared", "turns", "turned", "looks"):
        return following in ("that", "to", "like", "as", "out")
    if tags[after] == ADJECTIVE:
        return (
            following in ("that", "to", "for", "whether", "if", "how") and words[after - 1] != "too"
        )
    return tags[after] == VERB and tags[after - 1] == BE and following == "that"
