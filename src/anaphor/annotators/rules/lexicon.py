"""The word lists, and what the form of an English word says about it."""

from functools import lru_cache
from pathlib import Path

from anaphor.text.language_files import pronoun_lists, read_lists

# The pronouns that can stand for a mention, as bits, so that agreement is one `&`.
HE, SHE, IT, THEY = 1, 2, 4, 8
I, WE, YOU = 16, 32, 64  # noqa: E741

_FORMS = pronoun_lists("en")
_PERSONS = {"he": HE, "she": SHE, "it": IT, "they": THEY, "i": I, "we": WE, "you": YOU}
PRONOUNS = {word: agreement for person, agreement in _PERSONS.items() for word in _FORMS[person]}
DEMONSTRATIVES = frozenset({"this", "that"})
SUBJECT_PRONOUNS = frozenset(_FORMS["only subject"])
POSSESSIVES = frozenset(_FORMS["role possessive"])

WORDS = {
    name: frozenset(words)
    for name, words in read_lists(Path(__file__).with_name("words.txt")).items()
}


def plain(token: str) -> str:
    """Return the form under which a token is listed."""
    return token.lower().replace("’", "'")


@lru_cache(maxsize=100_000)
def is_plural(noun: str) -> bool:
    """Guess from its ending, unless the noun is listed."""
    if noun in WORDS["irregular plural"]:
        return True
    return (
        len(noun) > 2
        and noun.endswith("s")
        and not noun.endswith(("ss", "us", "is"))
        and noun not in WORDS["singular in s"]
    )


def is_past(verb: str) -> bool:
    """Whether the verb may be a past tense or participle."""
    return verb.endswith("ed") or verb in WORDS["irregular verb"]


def with_s(word: str) -> str:
    """Return the plural of a regular noun, which is also the third person of a verb."""
    if word.endswith(("s", "x", "z", "ch", "sh", "go")):
        return f"{word}es"
    if word.endswith("y") and word[-2] not in "aeiou":
        return f"{word[:-1]}ies"
    return f"{word}s"


def inflected(name: str) -> frozenset[str]:
    """Return a list's words with and without their -s."""
    return WORDS[name] | {with_s(word) for word in WORDS[name]}


def conjugated(name: str) -> frozenset[str]:
    """Return a list's verbs in their regular forms, among some spellings that are no words."""
    stems = [stem for verb in WORDS[name] for stem in (verb.removesuffix("e"), verb + verb[-1])]
    past = {f"{verb[:-1]}ied" for verb in WORDS[name] if verb.endswith("y")}
    return inflected(name) | past | {stem + ending for stem in stems for ending in ("ed", "ing")}


_AGREEMENT = {
    word: agreement
    for agreement, name in [
        (HE | SHE, "person"),
        (HE | SHE | THEY, "somebody"),
        (HE | SHE | IT, "animal"),
        (IT | THEY, "group"),
        (IT, "place"),
        (HE, "male"),
        (SHE, "female"),
    ]
    for word in WORDS[name]
}


@lru_cache(maxsize=100_000)
def noun_agreement(noun: str) -> int:
    """Return the pronouns that can stand for a common noun, as bits."""
    if is_plural(noun):
        return THEY
    return _AGREEMENT.get(noun) or (HE | SHE | IT if noun.endswith(("ist", "ian")) else IT)


def name_agreement(name: list[str], bare: bool) -> int:
    """Return the pronouns for a name and its titles. `bare` says that it has no determiner."""
    if not bare or name[-1] in _AGREEMENT:
        return noun_agreement(name[-1])
    for word in name[-4:]:
        if word in WORDS["male name"] or word in WORDS["male"]:
            return HE
        if word in WORDS["female name"] or word in WORDS["female"]:
            return SHE
    return HE | SHE | IT if WORDS["person"].isdisjoint(name) else HE | SHE
