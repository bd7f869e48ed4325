"""The contrastive suites: passages with an "it" whose noun is in another sentence.

A cataphor's noun differs from the things named before it, which lowers their genders' odds
slightly (in German from 8/24 to 7/23).
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.synthetic.language import load_language
from anaphor.corpus.synthetic.plot import MAX_DISTANCE, Line, draw_stories
from anaphor.corpus.synthetic.splits import belongs_to_suite, stories_of

_NEXT_SENTENCE = -1  # as a distance, which counts backwards


# Some sentences, and the index of the one with "it".
_Passage = tuple[Sequence[Line], int]


def pronoun_genders(tgt: str) -> int:
    """Count the ways to translate "it". A language with one has no suite."""
    return len(load_language(tgt).genders)


def generate_suite(
    tgt: str, count: int, seed: int, suite: str = "pronouns"
) -> list[ContrastiveExample]:
    """Return `count` examples of `pronouns` or `cataphors`, rounded up so that each gender has as
    many at each distance.

    Candidates come in a fixed order of genders, so each position is right equally often.
    """
    if suite == "cataphors":
        name, passages, distances = "cataphor", _cataphoric_passages(seed), 1
    else:
        name, passages, distances = "suite", _anaphoric_passages(seed), MAX_DISTANCE
    target = load_language(tgt)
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
        lines, at = next(passages)
        distance = lines[at].distances.get("thing", _NEXT_SENTENCE)
        gender = target.words["thing"][lines[at].words["thing"]]["class"]
        src = tuple(line.say() for line in lines)
        variants = [lines[at].say(tgt, other) for other in genders]
        # Two variants can be the same, as Russian "его" is masculine and neuter alike.
        if filled[gender, distance] == quota or src in examples or len({*variants}) < len(genders):
            continue
        translation = [line.say(tgt) for line in lines]
        filled[gender, distance] += 1
        examples[src] = ContrastiveExample(
            id=f"synthetic-{name}-{len(examples) + 1}",
            src=list(src),
            candidates=[[*translation[:at], it, *translation[at + 1 :]] for it in variants],
            correct=genders.index(gender),
            distance=distance,
            lookahead=len(lines) - 1 - at,
        )
    return list(examples.values())


def _anaphoric_passages(seed: int) -> Iterator[_Passage]:
    """Yield the first "it" after each naming of a thing, with the sentences before it.

    A later "it" could take its gender from the translation of the first, whatever its distance.
    """
    for story in draw_stories(f"suite {seed}"):
        for index, line in enumerate(story):
            if not (distance := line.distances.get("thing")):
                continue
            between = story[index - distance + 1 : index]
            is_first = not any("thing" in other.words for other in between)
            if is_first and belongs_to_suite(story[index - 1].say(), line.say()):
                yield _passage(story, index, [])


def _cataphoric_passages(seed: int) -> Iterator[_Passage]:
    """Yield each "it" of the held-out documents that points forward, to a thing not yet named.

    The passage ends before the thing comes up again, which would show its gender a second time.
    """
    for story, src in stories_of("held_out", seed):
        for index, line in enumerate(story):
            if src[index].endswith(":") and (thing := line.words.get("thing")):
                naming, *later = story[index + 1 : index + 1 + MAX_DISTANCE]
                yield _passage(story, index, [naming, *_until_mentioned(thing, later)])


def _until_mentioned(thing: str, lines: Sequence[Line]) -> Iterator[Line]:
    return takewhile(lambda line: line.words.get("thing") != thing, lines)


def _passage(story: Sequence[Line], index: int, after: Sequence[Line]) -> _Passage:
    before = story[:index][-MAX_DISTANCE:]
    return [*before, story[index], *after], len(before)
