"""A contrastive suite as we store it: whole, or as a split of candidates and a file of answers."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from anaphor.core.documents import ContrastiveExample
from anaphor.core.formats import Format
from anaphor.corpus.stored import write_documents

ANSWERS = Format("answers", 1)
SUITE = Format("suite", 1)


def write_suite(path: str | Path, examples: Iterable[ContrastiveExample]) -> None:
    """Write a suite in the form of a user's own."""
    SUITE.write_lines(path, map(asdict, examples))


def write_candidates(examples: Sequence[ContrastiveExample], documents: str, answers: str) -> None:
    """Write each candidate as a document to score, and apart from them which ones are right."""
    write_documents(documents, (each for example in examples for each in example.documents))
    ANSWERS.write_lines(
        answers,
        (
            {"candidates": len(each.candidates), "correct": each.correct, "distance": each.distance}
            for each in examples
        ),
    )


def read_answers(path: str) -> tuple[list[int], list[int]]:
    """Return each example's number of candidates, and which of them is right."""
    answers = list(ANSWERS.read_lines(path))
    return [each["candidates"] for each in answers], [each["correct"] for each in answers]
