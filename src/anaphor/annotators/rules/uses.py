"""How an "it" is used, which tells whether it stands for a noun phrase, and for what kind."""

from __future__ import annotations

from anaphor.annotators.rules.lexicon import WORDS, conjugated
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
    """Return the names of the constructions that the "it" at `at` stands in."""
    words = [*words, "", ""]  # as long as the tags
    after = _past_adverbs(tags, at + 1)
    before = at - 1 - (words[at - 1] == "n't")
    if tags[after] in VERBS and tags[before] not in (PREPOSITION, TO):
        return _as_subject(words, tags, after, copula=False)
    if tags[before] in (BE, MODAL) and tags[before - 1] not in (PRONOUN, TO, MODAL, NOUN, NAME):
        return _as_subject(words, tags, after, copula=tags[before] == BE)  # "Is it true?"
    if tags[before] == BE or words[at + 1] == "all" or words[before] == "worth":
        return ("set phrase",)
    if tags[before] in (PREPOSITION, TO):
        return ("after about",) if words[before] in ("about", "for") else ("after preposition",)
    if (
        tags[after] == ADJECTIVE
        and words[after] not in WORDS["quality"]
        and _opens_clause(words, tags, after + 1)
    ):
        return DUMMY  # "They made it easy to vote."
    return (f"object of {_CLASS_BY_OBJECT.get(words[before], 'other verb')}",)


def _as_subject(words: list[str], tags: list[str], at: int, copula: bool) -> tuple[str, ...]:
    raised = False
    while True:
        if tags[at] == BE or words[at] in _LINKING_VERBS:
            copula, raised = True, raised or tags[at] != BE
        elif not _is_auxiliary(words, tags, at):
            break
        at += 1
    if words[at] in WORDS["weather"] or (words[at].startswith("turn") and words[at + 1] == "out"):
        return DUMMY
    if words[at] in ("comes", "came") and words[at + 1] == "to" and "when" in words[:at][-2:]:
        return DUMMY
    if not copula:
        uses = [f"subject of {_CLASS_BY_SUBJECT.get(words[at], 'other verb')}"]
    elif words[at] in ("as", "because", "that") and (raised or words[at] != "as"):
        return DUMMY if raised else ("is like",)
    elif words[at] in ("like", "when", "about"):
        return ("is like",)
    else:
        uses = [f"is {_KIND_OF_PREDICATE.get(tags[at], 'other')}"]
        while tags[at] in (DETERMINER, POSSESSIVE) or (
            tags[at] == ADJECTIVE and tags[at + 1] in (NOUN, ADJECTIVE)
        ):
            at += 1
        if kind := _CLASS_OF_PREDICATE.get(words[at]) or _CLASS_BY_SUBJECT.get(words[at]):
            uses.append(f"is {kind}")
    for end in range(at + 1, min(at + _CLAUSE_WITHIN, len(words))):
        if tags[end] == PUNCTUATION or tags[end] == CONJUNCTION or words[end] in ("because", "it"):
            break
        if _opens_clause(words, tags, end) or (copula and end == at + 1 and tags[end] == PRONOUN):
            near = end == at + 1 or words[at + 1] == "for"
            judged = (
                uses[-1] in ("is judgement", "is setting", "is adjective")
                and words[at - 1] != "too"
            )
            reported = uses[-1] == "is verb of thought" and tags[end] != TO
            if near and (judged or reported):
                return DUMMY  # "It is hard to tell", "It is said that"
            if uses[-1] == "subject of impersonal verb" or copula:
                uses.append("clause after predicate" if near else "clause further on")
            break
    return tuple(uses)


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
