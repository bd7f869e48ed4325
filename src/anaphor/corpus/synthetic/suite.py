"""The contrastive suites: passages with an "it" whose noun is in another sentence.

A cataphor's noun differs from the things named before it, which lowers their genders' odds
slightly (in German from 8/24 to 7/23).
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.synthetic.language import load_language
from anaphor.corpus.synthetic.plot import MAX_DISTANCE, Line, draw_stories
from anaphor.corpus.synthetic.splits import belongs_to_suite, stories_of

_NEXT_SENTENCE = -1  # as a distance, which counts backwards


@dataclass(frozen=True)
class _Passage:
    """A sentence with "it", and those around it."""

    before: Sequence[Line]
    line: Line
    after: Sequence[Line]
    distance: int


def pronoun_genders(tgt: str) -> int:
    """Count the ways to translate "it". A language with one has no suite."""
    return len(load_language(tgt).genders)


def synthetic_suite(suite: str, tgt: str, count: int, seed: int) -> list[ContrastiveExample]:
    """Return the suite that an experiment calls `pronouns` or `cataphors`."""
    return (generate_cataphora_suite if suite == "cataphors" else generate_suite)(tgt, count, seed)


def generate_suite(tgt: str, count: int, seed: int) -> list[ContrastiveExample]:
    """Return `count` examples, rounded up so that each gender has as many at each distance.

    Candidates come in a fixed order of genders, so each position is right equally often.
    """
    return _balanced("suite", _anaphoric_passages(seed), MAX_DISTANCE, tgt, count)


def generate_cataphora_suite(tgt: str, count: int, seed: int) -> list[ContrastiveExample]:
    """Return examples, balanced likewise, whose "it" is named in the next sentence."""
    return _balanced("cataphor", _cataphoric_passages(seed), 1, tgt, count)


def _balanced(
    name: str, passages: Iterator[_Passage], distances: int, tgt: str, count: int
) -> list[ContrastiveExample]:
    english, target = load_language("en"), load_language(tgt)
    genders = target.genders
    if len(genders) < 2:
        raise AnaphorError(
            f"'{tgt}' translates \"it\" in one way only, so it has no contrastive suite",
            "Choose a language with grammatical gender",
        )
    cells = len(genders) * distances
    quota = math.ceil(count / cells)
    filled: Counter[tuple[str, int]] = Counter()
    examples: dict[tuple[str, ...], ContrastiveExample] = {}
    while len(examples) < quota * cells:
        passage = next(passages)
        line = passage.line
        gender = target.words["thing"][line.words["thing"]]["class"]
        if filled[gender, passage.distance] == quota:
            continue
        lines = (*passage.before, line, *passage.after)
        src = tuple(english.say(each.pattern, each.words) for each in lines)
        variants = [target.say(line.pattern, line.words, other) for other in genders]
        # Two variants can be the same, as Russian "его" is masculine and neuter alike.
        if src in examples or len(set(variants)) < len(genders):
            continue
        before, after = (
            [target.say(each.pattern, each.words) for each in side]
            for side in (passage.before, passage.after)
        )
        filled[gender, passage.distance] += 1
        examples[src] = ContrastiveExample(
            id=f"synthetic-{name}-{len(examples) + 1}",
            src=list(src),
            candidates=[[*before, variant, *after] for variant in variants],
            correct=genders.index(gender),
            distance=passage.distance,
            lookahead=len(after),
        )
    return list(examples.values())


def _anaphoric_passages(seed: int) -> Iterator[_Passage]:
    """Yield the first "it" after each naming of a thing, with the sentences before it.

    A later "it" could take its gender from the translation of the first, whatever its distance.
    """
    english = load_language("en")
    for story in draw_stories(f"suite {seed}"):
        for index, line in enumerate(story):
            if "thing" not in line.distances:
                continue
            distance = line.distances["thing"]
            if any("thing" in other.words for other in story[index - distance + 1 : index]):
                continue
            ending = (english.say(each.pattern, each.words) for each in (story[index - 1], line))
            if belongs_to_suite(*ending):
                yield _Passage(story[max(0, index - MAX_DISTANCE) : index], line, [], distance)


def _cataphoric_passages(seed: int) -> Iterator[_Passage]:
    """Yield each "it" of the held-out documents that points forward, to a thing not yet named.

    The passage ends before the thing comes up again, which would show its gender a second time.
    """
    for story, src in stories_of("held_out", seed):
        for index, line in enumerate(story):
            if not (src[index].endswith(":") and "thing" in line.words):
                continue
            naming, *later = story[index + 1 : index + 1 + MAX_DISTANCE]
            after = [naming, *_until_mentioned(line.words["thing"], later)]
            yield _Passage(story[max(0, index - MAX_DISTANCE) : index], line, after, _NEXT_SENTENCE)


def _until_mentioned(thing: str, lines: Sequence[Line]) -> Iterator[Line]:
    return takewhile(lambda line: line.words.get("thing") != thing, lines)
