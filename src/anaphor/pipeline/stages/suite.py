"""The synthetic contrastive suite, as a split of candidates and a file of answers."""

from __future__ import annotations

from anaphor.core.documents import Document
from anaphor.core.formats import Format
from anaphor.corpus.synthetic import generate_suite
from anaphor.pipeline.stages.read import write_documents

ANSWERS = Format("answers", 1)


def write_suite(documents: str, answers: str, tgt: str, count: int, seed: int) -> None:
    """Write each candidate as a document that is scored on its last sentence, and the answers."""
    examples = generate_suite(tgt, count, seed)
    write_documents(
        documents,
        (
            Document(f"{example.id}/{number}", example.src, candidate, len(example.src) - 1)
            for example in examples
            for number, candidate in enumerate(example.candidates)
        ),
    )
    ANSWERS.write_lines(
        answers,
        (
            {"candidates": len(each.candidates), "correct": each.correct, "distance": each.distance}
            for each in examples
        ),
    )
