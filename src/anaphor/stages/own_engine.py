"""A user's engine on a split or on a contrastive suite."""

from dataclasses import replace
from typing import Any

from anaphor.analysis.translator import Translator, best_translations, given_scores
from anaphor.core.atomic import write_text
from anaphor.corpus.stored import read_documents
from anaphor.corpus.suites.stored import read_answers
from anaphor.engines.engine import Engine, Options
from anaphor.evaluation.contrastive import count_contrastive


def open_row(model: str, beam: int | None = None, **opening: Any) -> Engine:
    return Translator(model, **opening).engine_with(Options(beam))


def translate_with(engine: Engine, documents: str, output: str) -> None:
    """The engine is not shown the references."""
    sources = (replace(each, tgt=()) for each in read_documents(documents))
    write_text(output, "".join(f"{each.text}\n" for each in best_translations(engine, sources)))


def contrast_with(engine: Engine, candidates: str, answers: str, output: str) -> None:
    scores = given_scores(engine, list(read_documents(candidates)))
    count_contrastive(scores, *read_answers(answers)).save(output)
