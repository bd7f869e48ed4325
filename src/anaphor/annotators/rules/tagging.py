"""Coarse parts of speech, from word lists, suffixes, capitals and the neighbouring words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

from anaphor.annotators.rules.lexicon import (
    DEMONSTRATIVES,
    POSSESSIVES,
    PRONOUNS,
    SUBJECT_PRONOUNS,
    WORDS,
    conjugated,
    inflected,
    is_plural,
    plain,
)

NOUN, NAME, PRONOUN, NUMBER, ADJECTIVE = "noun", "name", "pronoun", "number", "adjective"
DETERMINER, POSSESSIVE, GENITIVE, HYPHEN = "determiner", "possessive", "genitive", "hyphen"
VERB, BE, HAVE, MODAL, TO, ADVERB = "verb", "be", "have", "modal", "to", "adverb"
PREPOSITION, CONJUNCTION, SUBORDINATOR = "preposition", "conjunction", "subordinator"
RELATIVE, PUNCTUATION, OTHER = "relative", "punctuation", "other"
# Guesses from the word alone, which its context then settles.
_EITHER, _PAST, _GERUND = "noun or verb", "past", "gerund"

VERBS = frozenset({VERB, BE, HAVE, MODAL})
_BEFORE_NOUN = frozenset({DETERMINER, POSSESSIVE, GENITIVE, ADJECTIVE, NUMBER})
_OPENS_OBJECT = frozenset({DETERMINER, POSSESSIVE, PRONOUN})
_OPEN_CLASS = frozenset({NOUN, ADJECTIVE, VERB, _EITHER, _PAST, _GERUND})
_CLOSED_CLASS = frozenset({DETERMINER, POSSESSIVE, GENITIVE, HYPHEN, MODAL, ADVERB})
_ARTICLES = frozenset({"the", "a", "an"})
_ENDS_CLAUSE = frozenset({",", ";", ":"})
_NOUN_LIKE = frozenset({NOUN, NAME, ADJECTIVE, _EITHER})
_ADJECTIVE_ENDINGS = (
    "ous",
    "ful",
    "less",
    "able",
    "ible",
    "ive",
    "ical",
    "ic",
    "nal",
    "ial",
    "ual",
    "ral",
    "ntal",
)
_LONGEST_WORD = 60
_EDGE = ("", PUNCTUATION, False)

_LISTED = {
    word: tag
    for tag, words in [
        (_EITHER, inflected("noun or verb")),
        (VERB, inflected("verb")),
        (_PAST, WORDS["irregular verb"]),
        (ADJECTIVE, WORDS["adjective"] | WORDS["nationality"]),
        (OTHER, WORDS["interjection"] | WORDS["indefinite"]),
        (NOUN, WORDS["noun"] | WORDS["somebody"] | {"%"}),
        (NUMBER, WORDS["number"]),
        (ADVERB, WORDS["adverb"]),
        (DETERMINER, WORDS["determiner"]),
        (PREPOSITION, WORDS["preposition"]),
        (CONJUNCTION, WORDS["conjunction"]),
        (SUBORDINATOR, WORDS["subordinator"]),
        (RELATIVE, WORDS["relative"]),
        (BE, WORDS["be"]),
        (HAVE, WORDS["have"]),
        (MODAL, WORDS["modal"]),
        (PRONOUN, PRONOUNS),
        (POSSESSIVE, POSSESSIVES),
        (TO, ["to", "na"]),
        (GENITIVE, ["'s", "'"]),
        (HYPHEN, ["-"]),
    ]
    for word in words
}
_VERBS_OF_THOUGHT = conjugated("verb of thought")
_FIRST_NAMES = WORDS["male name"] | WORDS["female name"]
_COMMON_NOUNS = frozenset().union(*map(inflected, ["person", "animal", "group", "place", "empty"]))


def tag(tokens: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the listed form and the tag of each token of a sentence.

    Two more tags, both punctuation, let a rule look past the end or back from the start.
    """
    guesses = [*map(_guess, tokens), _EDGE, _EDGE]
    words, tags, capitals = map(list, zip(*guesses, strict=True))
    del words[-2:]
    _mark_names(tokens, words, tags, capitals)

    previous, previous_word, clause_has_verb = PUNCTUATION, "", False
    for at, word in enumerate(words):
        current = tags[at]
        if current in _OPEN_CLASS and not (current == NOUN and previous in _BEFORE_NOUN):
            current = _settle_open_class(word, tags, at, previous, previous_word, clause_has_verb)
            tags[at] = current
        elif current in _CLOSED_CLASS and word not in _ARTICLES:
            current = tags[at] = _settle_closed_class(words, tags, at)
        if current in VERBS:
            clause_has_verb = clause_has_verb or not (previous == TO or word.endswith("ing"))
        elif current == SUBORDINATOR or word in _ENDS_CLAUSE:
            clause_has_verb = False
        if current != ADVERB or previous in (NOUN, NAME):
            previous, previous_word = current, word
    return words, tags


@lru_cache(maxsize=100_000)
def _guess(token: str) -> tuple[str, str, bool]:
    """Return a token's listed form, its likeliest tag out of context, and if it has a capital."""
    word = plain(token[:_LONGEST_WORD])
    return word, _LISTED.get(word) or _guess_unlisted(word), token[:1].isupper()


def _guess_unlisted(word: str) -> str:
    if word[:1].isdigit():
        return NUMBER
    if not any(map(str.isalpha, word)) or word in ("-lrb-", "-rrb-"):
        return PUNCTUATION
    if word.endswith("-"):
        return OTHER  # a word that the speaker broke off
    if len(word) > 3 and word.endswith("ed"):
        return _PAST
    if len(word) > 4 and word.endswith("ing"):
        return _GERUND
    if word.endswith("ly"):
        return ADVERB
    return ADJECTIVE if word.endswith(_ADJECTIVE_ENDINGS) else NOUN


def _mark_names(
    tokens: Sequence[str], words: list[str], tags: list[str], capitals: list[bool]
) -> None:
    first = 0
    while first < len(words) and not words[first][:1].isalnum():
        first += 1
    for at in compress(range(len(words)), capitals):
        word, guess = words[at], tags[at]
        name_follows = capitals[at + 1] and tags[at + 1] in _OPEN_CLASS
        if word in _FIRST_NAMES or tokens[at] == "US":
            is_name = not (at == first and tags[at + 1] in _OPENS_OBJECT)
        elif at and tokens[at - 1] in ("the", "The") and tokens[at].isupper():
            is_name = True  # "the WHO"
        elif word in WORDS["nationality"]:
            is_name = name_follows
        elif at == first or words[at - 1] in ('"', "“", ":", "``"):
            unknown = guess == NOUN and not is_plural(word) and word not in _COMMON_NOUNS
            is_name = (guess in _NOUN_LIKE and name_follows) or (
                unknown and word not in _LISTED and tags[at + 1] not in (DETERMINER, POSSESSIVE)
            )
        else:
            is_name = guess in _OPEN_CLASS or word == "may" or word.endswith("ly")
        if is_name:
            tags[at] = NAME


def _settle_open_class(
    word: str, tags: list[str], at: int, previous: str, previous_word: str, clause_has_verb: bool
) -> str:
    guess, following = tags[at], tags[at + 1]
    modifies = following in _NOUN_LIKE
    if guess == ADJECTIVE:
        ends_phrase = following in VERBS or following in (PUNCTUATION, PREPOSITION)
        return NOUN if previous in (DETERMINER, POSSESSIVE) and ends_phrase else ADJECTIVE
    if previous in _BEFORE_NOUN or previous == HYPHEN:
        if guess == _PAST:
            return ADJECTIVE if modifies or previous == HYPHEN else VERB
        if guess in (VERB, _GERUND) and following in _OPENS_OBJECT:
            return VERB
        return NOUN
    if guess == _PAST:
        return ADJECTIVE if modifies and previous == PREPOSITION else VERB
    if guess == _GERUND:
        after_of = previous_word == "of" and not modifies and following not in _OPENS_OBJECT
        return NOUN if after_of or following in (BE, MODAL) else VERB
    if guess == VERB or previous == MODAL or previous_word in SUBJECT_PRONOUNS:
        return VERB
    if previous == TO:
        could_be_verb = guess == _EITHER or following in _OPENS_OBJECT
        return VERB if could_be_verb and not is_plural(word) else NOUN
    if previous in (PRONOUN, RELATIVE):
        return VERB if guess == _EITHER or not clause_has_verb else NOUN
    if previous in (NOUN, NAME):
        if following in VERBS or following == _PAST or is_plural(word) == is_plural(previous_word):
            return NOUN
        if guess == _EITHER and not clause_has_verb:
            return VERB
        takes_object = following in _OPENS_OBJECT and (guess == _EITHER or not clause_has_verb)
        return VERB if takes_object else NOUN
    starts_clause = previous in (PUNCTUATION, CONJUNCTION, ADVERB, SUBORDINATOR, OTHER)
    if starts_clause and following in _OPENS_OBJECT:
        return VERB
    return VERB if guess == _EITHER and previous == ADVERB else NOUN


def _settle_closed_class(words: list[str], tags: list[str], at: int) -> str:
    word, guess, previous, following = words[at], tags[at], tags[at - 1], tags[at + 1]
    noun_follows = following in _NOUN_LIKE or following == NUMBER
    if guess == GENITIVE:
        if word == "'":
            after_plural = previous in (NOUN, NAME) and words[at - 1].endswith("s")
            return GENITIVE if after_plural else PUNCTUATION
        if previous in (NOUN, NAME) and following not in _OPENS_OBJECT:
            return GENITIVE
        return OTHER if words[at - 1] == "let" else BE
    if guess == HYPHEN:
        word_follows = noun_follows or following in _OPEN_CLASS
        return HYPHEN if word_follows and previous not in (PUNCTUATION, PRONOUN) else PUNCTUATION
    if guess in (MODAL, ADVERB):
        if previous in (DETERMINER, POSSESSIVE) and word in ("can", "will", "back", "well"):
            return NOUN
        return ADJECTIVE if guess == ADVERB and previous in (DETERMINER, POSSESSIVE) else guess
    if word == "her":
        return POSSESSIVE if noun_follows else PRONOUN
    if word == "that":
        if previous in (NOUN, NAME):
            verb_follows = following in VERBS or following in (_PAST, _EITHER, GENITIVE, ADVERB)
            return RELATIVE if verb_follows else SUBORDINATOR
        if following in _OPENS_OBJECT or following == NAME:
            return SUBORDINATOR
        if noun_follows and (is_plural(words[at + 1]) or words[at - 1] in _VERBS_OF_THOUGHT):
            return SUBORDINATOR
    if guess == DETERMINER:
        heads_phrase = noun_follows or following in (_GERUND, DETERMINER, POSSESSIVE)
        return DETERMINER if heads_phrase else PRONOUN if word in DEMONSTRATIVES else OTHER
    return guess
