"""An engine's row: its translations, its accuracy on a suite, and any row's probe."""

from collections.abc import Mapping

from anaphor.analysis.contrast import candidate_scores, count_stored_suite
from anaphor.analysis.probe import Probe
from anaphor.analysis.sampling import TABLE_SENTENCES, sample_documents
from anaphor.analysis.translator import translate_output
from anaphor.core.atomic import write_text
from anaphor.corpus.stored import read_documents
from anaphor.engines.engine import Engine
from anaphor.engines.options import Options
from anaphor.engines.translation import PASSING_FAULTS
from anaphor.evaluation.failed_requests import write_failed


def translate_with(engine: Engine, options: Options, documents: str, output: str) -> None:
    found = translate_output(engine, [*read_documents(documents)], mends=True)
    _note_failed(output, found.failed, options)
    write_text(output, "".join(f"{line}\n" for line in found.lines))


def contrast_with(engine: Engine, candidates: str, answers: str, output: str) -> None:
    scores = candidate_scores(engine, [*read_documents(candidates)])
    count_stored_suite(scores, answers).save(output)


def probe_with(engine: Engine, options: Options, documents: str, output: str) -> None:
    probed = Probe(engine, options, sample_documents([*read_documents(documents)], TABLE_SENTENCES))
    failed = {row: why for found in probed.outputs.values() for row, why in found.failed.items()}
    _note_failed(output, failed, options)
    probed.evidence.save(output)


def _note_failed(output: str, failed: Mapping[int, str], options: Options) -> None:
    # A model on this machine would fail in the same way again.
    may_pass = bool(options.server) and any(fault in PASSING_FAULTS for fault in failed.values())
    write_failed(output, failed, may_pass)
