"""Weighs the entities that "it" or "they" may stand for, against standing for none of them.

It is a softmax over sums of weights. tests/annotators/rules/fit_weights.py fits them.
"""

from collections import defaultdict
from importlib.resources import files
from math import exp, log
from operator import mul

from anaphor.annotators.rules.entities import Entities
from anaphor.annotators.rules.lexicon import DEMONSTRATIVES, HE, IT, SHE, THEY, inflected
from anaphor.annotators.rules.phrases import OBJECT, OWNER, SUBJECT
from anaphor.annotators.rules.salience import LOWEST_SALIENCE
from anaphor.annotators.rules.tagging import ADVERB, NAME, PRONOUN, VERBS
from anaphor.annotators.rules.uses_of_it import OF_THINGS

Features = dict[str, float]

_CLASS_OF_NOUN = {
    noun: name
    for name in ("abstract", "thing", "place", "group", "animal", "person")
    for noun in inflected(name)
}
_AGENTS = frozenset({"name", "place", "group", "animal"})
_OF_AGENTS = (("subject of other verb",), ("subject of verb of thought",))
_AFTER_SUBJECT = VERBS | {ADVERB}
_MOST_COUNTED = 8  # so that a long document does not differ from a window


def _read_weights() -> dict[int, Features]:
    lines = files(__package__).joinpath("weights.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(maxsplit=2) for line in lines if not line.startswith("#")]
    return {
        IT: defaultdict(float, {feature: float(weight) for weight, _, feature in rows}),
        THEY: defaultdict(float, {feature: float(weight) for _, weight, feature in rows}),
    }


WEIGHTS = _read_weights()


def probabilities(entities: Entities, index: int, candidates: dict[int, float]) -> dict[int, float]:
    """Return how likely a pronoun stands for each candidate. What is left of 1 is for none."""
    weights = WEIGHTS[entities.mentions[index].agreement]
    odds = [
        exp(sum(map(mul, map(weights.__getitem__, features), features.values())))
        for features in choices(entities, index, candidates)
    ]
    total = sum(odds)
    return {mention: share / total for mention, share in zip(candidates, odds[1:], strict=True)}


def choices(entities: Entities, index: int, candidates: dict[int, float]) -> list[Features]:
    """Return the features of standing for none of the candidates, and then those of each."""
    pronoun = entities.mentions[index]
    none = {f"none, if {use}": 1.0 for use in pronoun.uses}
    none["none"] = 1
    none["none, if possessive"] = pronoun.role == OWNER
    none["none, if nothing is salient"] = max(candidates.values()) <= LOWEST_SALIENCE
    return [none, *(_features(entities, index, *candidate) for candidate in candidates.items())]


def _features(entities: Entities, index: int, candidate: int, salience: float) -> Features:
    pronoun, other = entities.mentions[index], entities.mentions[candidate]
    entity = entities.root(candidate)
    distance = entities.sentence_of[index] - entities.sentence_of[candidate]
    sentence = entities.sentences[entities.sentence_of[candidate]]
    features: Features = {
        "salience": salience,
        other.role: 1,
        "log of mentions between": log(index - candidate),
        "log of the entity's mentions": log(min(entities.size[entity], _MOST_COUNTED)),
    }
    if other.kind == PRONOUN:
        features[other.head if other.head in DEMONSTRATIVES else "pronoun"] = 1
        features["pronoun in an earlier sentence"] = distance > 0
        features["pronoun without a noun"] = entities.only_pronouns[entity]
        if other.uses:
            features["pronoun in the same use"] = other.uses[0] in pronoun.uses
            features["pronoun used of a thing"] = other.uses[-1] in OF_THINGS
    else:
        kind = "name" if other.kind == NAME else _CLASS_OF_NOUN.get(other.head, "other noun")
        features[kind] = 1
        namesakes = len(entities.by_head[other.head])
        features["log of the head's mentions"] = log(min(namesakes, _MOST_COUNTED))
        if sentence.words[other.start] in DEMONSTRATIVES:
            features["noun after this or that"] = 1
        if kind in _AGENTS and (pronoun.role == OWNER or pronoun.uses[:1] in _OF_AGENTS):
            features["agent for a pronoun that acts or owns"] = 1
        if entities.agreement[entity] & (HE | SHE):
            features["may be a person"] = 1
        if other.role == SUBJECT and sentence.tags[other.end] not in _AFTER_SUBJECT:
            features["subject without a verb"] = 1
    if other.role == pronoun.role:
        features["same role"] = 1
        if other.role == OBJECT:
            verb = entities.sentences[entities.sentence_of[index]].words[pronoun.verb_at]
            features["object of the same verb"] = verb[:4] == sentence.words[other.verb_at][:4]
    if other.role == SUBJECT:
        if distance == 1 and other.clause <= 1 and pronoun.start == 0:
            features["first subject, for the next sentence's first word"] = 1
        elif distance == 0 and other.clause == pronoun.clause:
            features["subject of the pronoun's clause"] = 1
    if distance and pronoun.role == OWNER:
        features["earlier sentence, for a possessive"] = 1
    if distance and sentence.words[-1] == "?":
        features["in an earlier question"] = 1
    return features
