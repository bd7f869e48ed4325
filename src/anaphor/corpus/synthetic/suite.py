"""The contrastive suite: passages whose last sentence has an "it" that refers back."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.synthetic.language import load_language
from anaphor.corpus.synthetic.plot import MAX_DISTANCE, Line, draw_stories
from anaphor.corpus.synthetic.splits import belongs_to_suite


def pronoun_genders(tgt: str) -> int:
    """Count the ways to translate "it". A language with one has no suite."""
    return len(load_language(tgt).genders)


def generate_suite(tgt: str, count: int, seed: int) -> list[ContrastiveExample]:
    """Return `count` examples, rounded up so that each gender has as many at each distance.

    Candidates come in a fixed order of genders, so each position is right equally often.
    """
    english, target = load_language("en"), load_language(tgt)
    genders = target.genders
    if len(genders) < 2:
        raise AnaphorError(
            f"'{tgt}' translates \"it\" in one way only, so it has no contrastive suite",
            "Choose a language with grammatical gender",
        )
    cells = len(genders) * MAX_DISTANCE
    quota = math.ceil(count / cells)
    filled: Counter[tuple[str, int]] = Counter()
    examples: dict[tuple[str, ...], ContrastiveExample] = {}
    passages = _anaphoric_passages(seed)
    while len(examples) < quota * cells:
        passage = next(passages)
        *context, last = passage
        gender, distance = (
            target.words["thing"][last.words["thing"]]["class"],
            last.distances["thing"],
        )
        if filled[gender, distance] == quota:
            continue
        src = tuple(english.say(line.pattern, line.words) for line in passage)
        if not belongs_to_suite(*src[-2:]) or src in examples:
            continue
        endings = [target.say(last.pattern, last.words, other) for other in genders]
        if len(set(endings)) < len(genders):  # as with Russian "его", masculine and neuter alike
            continue
        opening = [target.say(line.pattern, line.words) for line in context]
        filled[gender, distance] += 1
        examples[src] = ContrastiveExample(
            id=f"synthetic-suite-{len(examples) + 1}",
            src=list(src),
            candidates=[[*opening, ending] for ending in endings],
            correct=genders.index(gender),
            distance=distance,
        )
    return list(examples.values())


def _anaphoric_passages(seed: int) -> Iterator[list[Line]]:
    """Yield the first "it" after each naming of a thing, with the sentences before it.

    A later "it" could take its gender from the translation of the first, whatever its distance.
    """
    for story in draw_stories(f"suite {seed}"):
        for index, line in enumerate(story):
            if "thing" not in line.distances:
                continue
            between = story[index - line.distances["thing"] + 1 : index]
            if not any("thing" in other.words for other in between):
                yield story[max(0, index - MAX_DISTANCE) : index + 1]
