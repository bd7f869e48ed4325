"""Finds the mentions of one sentence: their roles, their parts and how far they reach."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from anaphor.annotators.rules.lexicon import SUBJECT_PRONOUNS, THEY, WE, WORDS, is_past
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
    base_phrases,
    noun_phrase,
    pronoun,
)
from anaphor.annotators.rules.tagging import (
    ADJECTIVE,
    ADVERB,
    BE,
    CONJUNCTION,
    DETERMINER,
    GENITIVE,
    HAVE,
    MODAL,
    NAME,
    NOUN,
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
from anaphor.annotators.rules.uses_of_it import DUMMY, uses_of_it

_QUOTES = frozenset({'"', "“", "”", "``", "''"})
_NO_MODIFIER = frozenset({BE, HAVE, MODAL, CONJUNCTION, ADVERB, DETERMINER})
_INNER_TAGS = frozenset({POSSESSIVE, GENITIVE, NAME})
_OPENS_CLAUSE = frozenset({SUBORDINATOR, RELATIVE, TO})
_LONGEST_ANNOUNCEMENT = 9  # tokens


@dataclass(slots=True)
class Analysis:
    words: list[str]
    tags: list[str]
    mentions: list[Mention]
    quotes: int
    points_forward: bool


def analyse(tokens: Sequence[str]) -> Analysis:
    words, tags = tag(tokens)
    phrases = list(base_phrases(words, tags))
    _assign_roles(phrases, words, tags)
    inner = [
        mention
        for phrase in phrases
        if phrase.start < phrase.head_at
        and not _INNER_TAGS.isdisjoint(tags[phrase.start : phrase.head_at])
        for mention in _inner_mentions(phrase, words, tags)
    ]
    pairs = list(_conjuncts(phrases, words)) if "and" in words else []
    _attach_modifiers(phrases, words, tags)
    mentions = [phrase for phrase in phrases if phrase.uses != DUMMY]
    if inner or pairs:
        mentions += [*inner, *(_coordination(*pair) for pair in pairs)]
        by_span = {(mention.start, -mention.end): mention for mention in mentions}
        mentions = [by_span[span] for span in sorted(by_span)]
    quotes = []
    if not _QUOTES.isdisjoint(words):
        quotes = [at for at, word in enumerate(words) if word in _QUOTES]
        for mention in mentions:
            mention.quotes_before = bisect(quotes, mention.start)
    return Analysis(words, tags, mentions, len(quotes), _announces_referent(words, tags))


def _announces_referent(words: list[str], tags: list[str]) -> bool:
    """Tell "And here she comes:". After a longer sentence, a subordinate clause or "He said",
    a colon announces something else than what the pronoun stands for."""
    is_short = words[-1:] == [":"] and len(words) <= _LONGEST_ANNOUNCEMENT
    return is_short and _OPENS_CLAUSE.isdisjoint(tags) and WORDS["speech verb"].isdisjoint(words)


def _assign_roles(phrases: list[Mention], words: list[str], tags: list[str]) -> None:
    clause, verb_at, reached = 0, -1, 0
    for index, phrase in enumerate(phrases):
        phrase.role = _role(phrases, index, words, tags)
        if phrase.kind == PRONOUN and phrase.head == "it":
            phrase.uses = uses_of_it(words, tags, phrase.start)
        opens_clause = phrase.role == SUBJECT
        while reached < phrase.start:
            if tags[reached] in VERBS:
                verb_at = reached
            elif tags[reached] in _OPENS_CLAUSE:
                opens_clause = True
            reached += 1
        clause += opens_clause
        phrase.clause, phrase.verb_at, reached = clause, verb_at, phrase.end


def _role(phrases: list[Mention], index: int, words: list[str], tags: list[str]) -> str:
    phrase = phrases[index]
    if phrase.head in SUBJECT_PRONOUNS:
        return SUBJECT
    before = phrase.start - 1
    is_governed = tags[before] in (PREPOSITION, TO)
    may_open_clause = phrase.kind == PRONOUN and words[before] in WORDS["also subordinator"]
    after = _verb_after(phrases, index, words, tags) if may_open_clause or not is_governed else None
    if is_governed and not after:
        return LOCATION if words[before] in WORDS["of place"] else OBLIQUE
    if after and (tags[before] != VERB or after == phrase.end):
        return SUBJECT
    if tags[before] == ADVERB:
        before -= 1
    if tags[before] == BE:
        # With no subject before it, "be" is followed by one: "Is it…", "There is a…".
        has_subject = index > 0 or (before > 0 and words[before - 1] in ("this", "that"))
        return PREDICATE if has_subject else SUBJECT
    if tags[before] in VERBS or tags[before] == PRONOUN:
        return OBJECT
    if index == 0:
        return OBJECT if before >= 0 else SUBJECT
    return phrases[index - 1].role if tags[before] == CONJUNCTION else OBLIQUE


def _verb_after(
    phrases: list[Mention], index: int, words: list[str], tags: list[str]
) -> int | None:
    """Return where a finite verb follows a phrase and those that are joined to it, if one does."""
    after = phrases[index].end
    joiners = (PREPOSITION,) if index else (PREPOSITION, CONJUNCTION)
    if tags[after] in joiners:
        for later in phrases[index + 1 : index + 4]:
            if later.start == after + 1 and tags[after] in joiners:
                after = later.end
    while tags[after] == ADVERB:
        after += 1
    return after if tags[after] in VERBS and not words[after].endswith("ing") else None


def _inner_mentions(phrase: Mention, words: list[str], tags: list[str]) -> Iterator[Mention]:
    """Yield the owners and the names inside a phrase: "[her] book", "the [Paris] office"."""
    for at in range(phrase.start, phrase.end - 1):
        if tags[at] == POSSESSIVE:
            inner = pronoun(words, at)
            inner.role = OWNER
        elif tags[at] == GENITIVE and at > phrase.start:
            inner = noun_phrase(words, tags, phrase.start, at)
            inner.end, inner.role = at + 1, OWNER
        elif tags[at] == NAME and tags[at + 1] in (NOUN, ADJECTIVE):
            start = at
            while start > phrase.start and tags[start - 1] == NAME:
                start -= 1
            inner = noun_phrase(words, tags, start, at + 1)
            inner.role = MODIFIER
        else:
            continue
        inner.clause = phrase.clause
        yield inner


def _conjuncts(phrases: list[Mention], words: list[str]) -> Iterator[tuple[Mention, Mention]]:
    for left, right in pairwise(phrases):
        joined = (
            words[left.end] == "and" and right.start == left.end + 1 and left.role == right.role
        )
        if joined and (left.kind == right.kind != PRONOUN or right.head in ("i", "me")):
            yield left, right


def _coordination(left: Mention, right: Mention) -> Mention:
    if right.kind == PRONOUN:
        return replace(left, end=right.end, kind=PRONOUN, head="we", agreement=WE)
    both = (*left.words, "and", *right.words)
    return replace(
        left, end=right.end, kind=NOUN, head=" ".join(both), agreement=THEY, article=DEFINITE
    )


def _attach_modifiers(phrases: list[Mention], words: list[str], tags: list[str]) -> None:
    """Stretch each phrase over the phrases and clauses after it that describe it."""
    following, last = None, len(words) - 1
    for phrase in reversed(phrases):
        if phrase.kind != PRONOUN and phrase.end < last and tags[phrase.end] not in _NO_MODIFIER:
            if following and following.start == phrase.end + 1 and words[phrase.end] == "of":
                phrase.complement = following.head
            phrase.end = _reach(phrase, following, words, tags)
        following = phrase


def _reach(phrase: Mention, following: Mention | None, words: list[str], tags: list[str]) -> int:
    end, word = phrase.end, words[phrase.end]
    if following and following.start == end + 1:
        inverted = phrase.role == SUBJECT and tags[phrase.start - 1] == BE
        describes = phrase.role in (SUBJECT, PREDICATE) and not inverted
        if word in WORDS["of nouns"] or (tags[end] == PREPOSITION and describes):
            return following.end
        if word == "," and tags[following.end] == PUNCTUATION and _in_apposition(phrase, following):
            return following.end
    relative = end + (word == ",")
    if tags[relative] == RELATIVE:
        return _clause_end(words, tags, relative)
    return _clause_end(words, tags, end) if _has_clause(phrase, words, tags) else end


def _has_clause(phrase: Mention, words: list[str], tags: list[str]) -> bool:
    """Tell "the clock he made", "a bill to lower rates" and "a mission known as the Alamo"."""
    end, word = phrase.end, words[phrase.end]
    if phrase.kind != NOUN or not phrase.prominent:
        return False
    if word == "of":  # "the idea of leaving"
        return tags[end + 1] in VERBS or tags[end + 1] == SUBORDINATOR
    if tags[end] == TO:
        return phrase.head in WORDS["takes infinitive"]
    if tags[end] == VERB:
        after_verb = tags[phrase.start - 1] in VERBS or tags[phrase.start - 1] == PREPOSITION
        passive = after_verb and is_past(word) and tags[end + 1] == PREPOSITION
        return passive or word in ("called", "named")
    opens_clause = (
        word in SUBJECT_PRONOUNS or word == "you" or (word, tags[end]) == ("that", SUBORDINATOR)
    )
    return opens_clause and phrase.role != LOCATION  # not "In the morning we left"


def _clause_end(words: list[str], tags: list[str], start: int) -> int:
    """Return where a relative clause ends: at punctuation, or at the verb of the main clause."""
    has_verb, previous = False, tags[start]
    for at in range(start, len(words)):
        if tags[at] == PUNCTUATION:
            return at
        if tags[at] in (SUBORDINATOR, RELATIVE, CONJUNCTION) or words[at] in SUBJECT_PRONOUNS:
            has_verb = False
        elif tags[at] in VERBS:
            if has_verb and tags[at] != VERB and previous not in (TO, MODAL, HAVE, BE, PRONOUN):
                return at
            has_verb = True
        if tags[at] != ADVERB:
            previous = tags[at]
    return len(words)


def _in_apposition(phrase: Mention, following: Mention) -> bool:
    """Tell "Sonia, our dog," and "Mecca, Arabia," from the members of a list."""
    if phrase.kind != NAME or not phrase.prominent or following.role == SUBJECT:
        return False
    if following.kind == NAME:
        return phrase.role == LOCATION
    return following.kind == NOUN and following.article != BARE
