"""Keeps held-out text out of training. The English text alone decides, whatever the seed."""

import hashlib
from collections.abc import Iterator, Sequence

from anaphor.core.errors import AnaphorError, suggest
from anaphor.corpus.synthetic.plot import Line, draw_stories

_BUCKETS = 16
_SPLITS = ("train", "valid", "test", "held_out")


def stories_of(split: str, seed: int) -> Iterator[tuple[list[Line], list[str]]]:
    """Yield the split's documents without end, each with its English sentences."""
    if split not in _SPLITS:
        raise AnaphorError(f"unknown split '{split}'", suggest(split, _SPLITS))
    for story in draw_stories(f"{split} {seed}"):
        src = [line.say() for line in story]
        if _split_of(story, src) == split:
            yield story, src


def belongs_to_suite(previous: str, anaphoric: str) -> bool:
    """Whether these two sentences may end a passage of the suite, and so are held out."""
    return _bucket([previous, anaphoric]) == 0


def _split_of(story: Sequence[Line], src: Sequence[str]) -> str:
    anaphors = (index for index, line in enumerate(story) if "thing" in line.distances)
    if any(belongs_to_suite(src[index - 1], src[index]) for index in anaphors):
        return "held_out"
    return {0: "valid", 1: "test"}.get(_bucket(src), "train")


def _bucket(sentences: Sequence[str]) -> int:
    return hashlib.sha256("\n".join(sentences).encode()).digest()[0] % _BUCKETS
