"""Pronouns and noun phrases up to their heads, with the features that their own words give."""

from collections.abc import Iterator
from dataclasses import dataclass

from anaphor.annotators.rules.lexicon import (
    IT,
    PRONOUNS,
    WORDS,
    inflected,
    name_agreement,
    noun_agreement,
)
from anaphor.annotators.rules.tagging import (
    ADJECTIVE,
    CONJUNCTION,
    DETERMINER,
    GENITIVE,
    HYPHEN,
    NAME,
    NOUN,
    NUMBER,
    POSSESSIVE,
    PRONOUN,
    PUNCTUATION,
)

SUBJECT, OBJECT, PREDICATE, OWNER = "subject", "object", "predicate", "owner"
OBLIQUE, LOCATION, MODIFIER = "oblique", "location", "modifier"
DEFINITE, INDEFINITE, BARE = range(3)

_DEFINITE_WORDS = frozenset({"the", "this", "that", "these", "those"})
_IN_PHRASE = frozenset({NOUN, NAME, ADJECTIVE, NUMBER, HYPHEN})
_MAY_CONTINUE = _IN_PHRASE | {GENITIVE, CONJUNCTION, PUNCTUATION}
_OPENS_PHRASE = frozenset({NOUN, NAME, ADJECTIVE, NUMBER, DETERMINER, POSSESSIVE, PRONOUN})
_HEADS = frozenset({NOUN, NAME})
_DETERMINERS = frozenset({DETERMINER, POSSESSIVE, GENITIVE})
_PREDETERMINERS = frozenset({"all", "both", "such"})
_NOT_AFTER_NOUN = WORDS["day"] | WORDS["somebody"] | {"kind", "sort", "something"}
_UNLIKELY_ANTECEDENTS = inflected("time") | inflected("empty") | WORDS["day"]


@dataclass(slots=True)
class Mention:
    """A pronoun, a name or a common noun phrase. Offsets count from the start of its sentence."""

    start: int
    end: int
    head_at: int
    kind: str  # PRONOUN, NAME or NOUN
    head: str
    agreement: int  # the pronouns that can stand for it
    words: tuple[str, ...] = ()  # from after the determiner to the head
    article: int = BARE
    prominent: bool = True  # False for times, amounts and the like
    owner: str = ""  # the word before `words`, if that is a possessive
    complement: str = ""  # the head of an "of" phrase that follows
    role: str = OBJECT
    clause: int = 0
    quotes_before: int = 0
    verb_at: int = -1  # the last verb before it
    uses: tuple[str, ...] = ()  # of an "it": the constructions that it stands in


def base_phrases(words: list[str], tags: list[str]) -> Iterator[Mention]:
    """Yield the phrases of a sentence from left to right. No two of them overlap."""
    at = 0
    for start, tag in enumerate(tags):
        if tag not in _OPENS_PHRASE or start < at:
            continue
        at = start + 1
        if tag == PRONOUN:
            yield pronoun(words, start)
            continue
        if words[start] in _PREDETERMINERS and tags[at] in (DETERMINER, POSSESSIVE):
            at += 1
        while tags[at] in _MAY_CONTINUE and _continues_phrase(words, tags, at):
            at += 1
        end = at
        while (
            end > start
            and tags[end - 1] not in _HEADS
            and not _is_number_head(words, tags, start, end - 1)
        ):
            end -= 1
        if end > start:
            yield noun_phrase(words, tags, start, end)
        elif tag == POSSESSIVE:
            yield pronoun(words, start)


def pronoun(words: list[str], at: int) -> Mention:
    """Return the word at `at` as a mention."""
    return Mention(at, at + 1, at, PRONOUN, words[at], PRONOUNS.get(words[at], IT))  # or "this"


def noun_phrase(words: list[str], tags: list[str], start: int, end: int) -> Mention:
    """Return the words [start, end) as a mention whose head is the last of them."""
    first = end
    while first > start and tags[first - 1] not in _DETERMINERS:
        first -= 1
    owner = ""
    if first == start:
        article = BARE
    elif tags[first - 1] == DETERMINER:
        article = DEFINITE if words[first - 1] in _DEFINITE_WORDS else INDEFINITE
    else:
        article, owner = DEFINITE, words[first - 1 - (tags[first - 1] == GENITIVE)]
    head = words[end - 1]
    if tags[end - 1] == NOUN or head == "one":
        kind, agreement = NOUN, noun_agreement(head)
    else:
        kind, agreement = NAME, name_agreement(words[first:end], article == BARE)
        for at in range(first, end - 1):  # "Swedish captain Ann Berg" is named "Ann Berg"
            if tags[at] in (NOUN, ADJECTIVE) and tags[at + 1] == NAME:
                first = at + 1
    prominent = head == "one" or (head not in _UNLIKELY_ANTECEDENTS and tags[end - 1] != NUMBER)
    own_words = tuple(words[first:end])
    return Mention(start, end, end - 1, kind, head, agreement, own_words, article, prominent, owner)


def _is_number_head(words: list[str], tags: list[str], start: int, at: int) -> bool:
    """Tell "the red one", "one of them", "1989" and "Apollo 11" from mere amounts."""
    if tags[at] != NUMBER:
        return False
    if words[at] == "one":
        return at > start or words[at + 1 : at + 2] == ["of"]
    is_year = len(words[at]) == 4 and words[at].isdigit()
    return is_year or (at > start and tags[at - 1] in _HEADS)


def _continues_phrase(words: list[str], tags: list[str], at: int) -> bool:
    current, previous = tags[at], tags[at - 1]
    if current not in _IN_PHRASE:
        joins_adjectives = previous == ADJECTIVE == tags[at + 1] and words[at] in ("and", "or", ",")
        return current == GENITIVE or joins_adjectives
    if previous not in _HEADS:
        return True
    if current == ADJECTIVE:
        return previous == NAME and tags[at + 1] in _HEADS and words[at] not in ("last", "next")
    return words[at] not in _NOT_AFTER_NOUN and words[at] != words[at - 1]
