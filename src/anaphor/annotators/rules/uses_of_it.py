"""How an "it" is used, which tells whether it stands for a noun phrase, and for what kind."""

from anaphor.annotators.rules.lexicon import SUBJECT_PRONOUNS, WORDS, conjugated
from anaphor.annotators.rules.tagging import (
    ADJECTIVE,
    ADVERB,
    BE,
    CONJUNCTION,
    DETERMINER,
    HAVE,
    MODAL,
    NAME,
    NOUN,
    NUMBER,
    POSSESSIVE,
    PREPOSITION,
    PRONOUN,
    PUNCTUATION,
    RELATIVE,
    TO,
    VERB,
    VERBS,
)

DUMMY = ("dummy",)  # it surely stands for nothing
OF_THINGS = frozenset(
    {
        "is adjective",
        "is participle",
        "is preposition",
        "is quality",
        "object of other verb",
        "object of verb of handling",
        "subject of other verb",
    }
)

_LINKING_VERBS = conjugated("linking verb")
_CLASS_BY_OBJECT = {
    verb: name
    for name in ("verb of handling", "verb of thought", "idiomatic verb")
    for verb in conjugated(name)
}
_CLASS_BY_SUBJECT = {
    verb: name for name in ("verb of thought", "impersonal verb") for verb in conjugated(name)
}
_CLASS_OF_PREDICATE = {
    word: name for name in ("quality", "judgement", "setting") for word in WORDS[name]
}
_KIND_OF_PREDICATE = {
    ADJECTIVE: "adjective",
    VERB: "participle",
    PREPOSITION: "preposition",
    NUMBER: "number",
    PUNCTUATION: "nothing",
    **dict.fromkeys([DETERMINER, POSSESSIVE, NOUN], "noun"),
    **dict.fromkeys([NAME, PRONOUN], "name"),
}
_COMPLEMENTIZERS = frozenset({"that", "whether", "if", "how", "why", "what"})
_CLAUSE_WITHIN = 9  # words


def uses_of_it(words: list[str], tags: list[str], at: int) -> tuple[str, ...]:
    """Return the names of the constructions that the "it" at `at` stands in, or `DUMMY`."""
    words = [*words, "", ""]  # as long as the tags
    after = _past_adverbs(tags, at + 1)
    before = at - 1 - (words[at - 1] == "n't")
    if tags[before] in (PREPOSITION, TO) and not (
        tags[after] in VERBS and words[before] in WORDS["also subordinator"]
    ):
        return ("after preposition",)
    if tags[after] in VERBS:
        return _as_subject(words, tags, after, copula=False)
    if tags[before] in (BE, MODAL) and tags[before - 1] not in (PRONOUN, TO, MODAL, NOUN, NAME):
        return _as_subject(words, tags, after, copula=tags[before] == BE)  # "Is it true?"
    if tags[before] == BE or words[at + 1] == "all" or words[before] == "worth":
        return ("in a set phrase",)
    judged = tags[after] == ADJECTIVE and words[after] not in WORDS["quality"]
    if judged and _opens_clause(words, tags, after + 1):
        return DUMMY  # "They made it easy to vote."
    return (f"object of {_CLASS_BY_OBJECT.get(words[before], 'other verb')}",)


def _as_subject(words: list[str], tags: list[str], at: int, copula: bool) -> tuple[str, ...]:
    """`at` is where the verbs begin. `copula` says that a form of "be" came before the "it"."""
    while tags[at] == BE or words[at] in _LINKING_VERBS or _is_auxiliary(words, tags, at):
        copula = copula or tags[at] == BE or words[at] in _LINKING_VERBS
        at += 1
    word = words[at]
    if word in WORDS["weather"] or (word.startswith("turn") and words[at + 1] == "out"):
        return DUMMY
    if words[at - 2 : at + 2] in (["when", "it", "comes", "to"], ["when", "it", "came", "to"]):
        return DUMMY
    if not copula:
        verb = _CLASS_BY_SUBJECT.get(word, "other verb")
        extraposes = verb == "impersonal verb" and _clause_after(words, tags, at)
        return (f"subject of {verb}", "before a clause") if extraposes else (f"subject of {verb}",)
    if word in ("as", "because", "that") and words[at - 1] in _LINKING_VERBS:
        return DUMMY  # "It seems that", "It looks as if"
    if word in ("about", "because", "like", "that", "when"):
        return ("is like",)
    return _with_predicate(words, tags, at)


def _with_predicate(words: list[str], tags: list[str], at: int) -> tuple[str, ...]:
    """`at` is where the predicate begins, after "it is"."""
    uses = [f"is {_KIND_OF_PREDICATE.get(tags[at], 'other')}"]
    while tags[at] in (DETERMINER, POSSESSIVE, ADJECTIVE) and tags[at + 1] in (NOUN, ADJECTIVE):
        at += 1
    if kind := _CLASS_OF_PREDICATE.get(words[at]):
        uses.append(f"is {kind}")
    clause = _clause_after(words, tags, at)
    if clause and (clause == at + 1 or words[at + 1] == "for"):
        judged = (
            uses[-1] in ("is adjective", "is judgement", "is setting") and words[at - 1] != "too"
        )
        reported = _CLASS_BY_SUBJECT.get(words[at]) == "verb of thought" and tags[clause] != TO
        if judged or reported:
            return DUMMY  # "It is hard to tell", "It is said that"
    return (*uses, "before a clause") if clause else tuple(uses)


def _clause_after(words: list[str], tags: list[str], predicate: int) -> int | None:
    """Return where a clause begins that may be the true subject, as in "It takes time to learn"."""
    for at in range(predicate + 1, min(predicate + _CLAUSE_WITHIN, len(words))):
        if tags[at] in (PUNCTUATION, CONJUNCTION) or words[at] in ("because", "it"):
            break
        if _opens_clause(words, tags, at) or (
            at == predicate + 1 and words[at] in SUBJECT_PRONOUNS
        ):
            return at
    return None


def _is_auxiliary(words: list[str], tags: list[str], at: int) -> bool:
    if tags[at] == HAVE:
        return tags[_past_adverbs(tags, at + 1)] in (VERB, BE, TO)
    if words[at] in ("going", "gon"):
        return tags[at + 1] == TO
    if tags[at] == TO:
        return tags[at + 1] == BE or words[at - 1] in ("going", "gon", "has", "had")
    hedges = words[at] in ("kind", "sort") or words[at - 1] in ("kind", "sort")
    return tags[at] in (MODAL, ADVERB) or hedges or words[at] in ("so", "all", "pretty")


def _opens_clause(words: list[str], tags: list[str], at: int) -> bool:
    if tags[at] == TO:
        return tags[at + 1] in VERBS or tags[at + 1] == ADVERB
    return words[at] in _COMPLEMENTIZERS or tags[at] == RELATIVE


def _past_adverbs(tags: list[str], at: int) -> int:
    while tags[at] == ADVERB:
        at += 1
    return at
