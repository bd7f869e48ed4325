"""An engine's row: its translations, its accuracy on a suite, and its use of context."""

from collections.abc import Mapping

from anaphor.analysis.probe import SWAPPED, TRUE, conditions_of, cxmi_of
from anaphor.analysis.translator import given_scores, translate_blind, translate_output
from anaphor.core.atomic import write_text
from anaphor.corpus.stored import read_documents
from anaphor.corpus.suites.stored import read_answers
from anaphor.decoding.nbest import Candidate, write_nbest
from anaphor.engines.engine import Engine
from anaphor.engines.options import Options
from anaphor.engines.translation import PASSING_FAULTS
from anaphor.evaluation.context_sample import MOST_SCORED, MOST_TRANSLATED, NO_DONOR, sample
from anaphor.evaluation.contrastive import count_contrastive
from anaphor.evaluation.failed_requests import write_failed


def translate_with(engine: Engine, options: Options, documents: str, output: str) -> None:
    found = translate_output(engine, [*read_documents(documents)])
    # A model on this machine would fail in the same way again.
    may_pass = bool(options.server) and any(e in PASSING_FAULTS for e in found.failed.values())
    write_failed(output, found.failed, may_pass)
    write_text(output, "".join(f"{line}\n" for line in found.lines))


def contrast_with(engine: Engine, candidates: str, answers: str, output: str) -> None:
    scores = given_scores(engine, list(read_documents(candidates)))
    count_contrastive(scores, *read_answers(answers)).save(output)


def probe_with(engine: Engine, options: Options, path: str, outputs: Mapping[str, str]) -> None:
    """Write what `probe_context` writes for a trained run."""
    documents = [*read_documents(path)]
    chosen = sample(sum(len(each.scored) for each in documents), MOST_SCORED)
    conditions = conditions_of(documents, engine.reach, chosen)
    counted = cxmi_of(engine, conditions)
    counted[TRUE].save(outputs["cxmi"])
    counted.get(SWAPPED, NO_DONOR).save(outputs["swapped_cxmi"])
    if options.whole_documents:
        conditions.pop(SWAPPED, None)
    lines = translate_blind(engine, conditions.get(SWAPPED, [])[:MOST_TRANSLATED])
    write_nbest(outputs["nbest"], ([Candidate(line, 0.0, None, False)] for line in lines))
