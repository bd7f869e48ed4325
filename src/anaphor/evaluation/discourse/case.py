"""A case is a word that needs context, with the word in an earlier line that decides it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from anaphor.evaluation.metric import Counts

GENDER, PRONOUN, REGISTER, TERM = "gender", "pronoun", "register", "term"
RIGHT, WRONG, NEITHER = "right", "wrong", "neither"


class Word(NamedTuple):
    """The characters [start, end) of a line."""

    text: str
    start: int
    end: int


class Place(NamedTuple):
    """A line, counted from 0, with a word of its source and that word's translation. Either is
    None if it was not found."""

    line: int
    source: Word | None
    target: Word | None


class Case(NamedTuple):
    """A word and its cue, as they stand in one translation: a system's, or the reference.

    The kind PRONOUN is a pronoun that no earlier line is known to decide. Its cue is in its own
    line, or is None, as is the cue of a document's first form of address.
    """

    kind: str
    word: Place
    cue: Place | None
    expected: str
    got: str
    verdict: str
    rivals: tuple[str, ...] = ()  # of a reference's word: others that would fit but for the cue


def tally(cases: Iterable[Case], lines: int, verdict: str = RIGHT) -> Counts:
    """Count, for each line, the cases [that have the verdict, in all]."""
    counts = np.zeros((lines, 2), int)
    for case in cases:
        counts[case.word.line, 0] += case.verdict == verdict
        counts[case.word.line, 1] += 1
    return counts
