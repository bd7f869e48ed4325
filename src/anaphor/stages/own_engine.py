"""An engine's row: its translations, its accuracy on a suite, and any row's probe."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from anaphor.analysis.contrast import candidate_scores, count_stored_suite
from anaphor.analysis.probe import Probe
from anaphor.analysis.sampling import TABLE_SENTENCES, sample_documents
from anaphor.analysis.translator import translate_output
from anaphor.core.atomic import write_text
from anaphor.core.chunks import gather
from anaphor.core.digests import checksums
from anaphor.core.documents import Document
from anaphor.core.formats import Record
from anaphor.core.progress import counted
from anaphor.core.resumable import in_parts
from anaphor.corpus.stored import read_documents
from anaphor.engines.engine import Engine
from anaphor.engines.options import Options
from anaphor.engines.translation import PASSING_FAULTS
from anaphor.evaluation.failed_requests import write_failed

_PART_SENTENCES = 2000


def translate_with(engine: Engine, options: Options, documents: str, output: str) -> None:
    """A job that is killed keeps the parts that it has finished."""

    def translate(part: list[Document]) -> Iterator[Record]:
        found = translate_output(engine, part, mends=True)
        for row, line in enumerate(found.lines):
            yield {"text": line, "fault": found.failed.get(row)}

    split = [*read_documents(documents)]
    # A server's replies are cached one by one, and no failed one may be kept.
    least = sys.maxsize if options.server else _PART_SENTENCES
    parts = gather(split, lambda document: len(document.scored), least)
    named = {**options.stated(), "documents": documents}.items()
    files = {name: path for name, path in named if isinstance(path, str) and Path(path).exists()}
    with in_parts(output, options.stated() | checksums(files), parts, translate) as records:
        lines = [*counted(records, "translating", sum(len(document.scored) for document in split))]
        failed = {row: line["fault"] for row, line in enumerate(lines) if line["fault"]}
        _note_failed(output, failed, options)
        write_text(output, "".join(f"{line['text']}\n" for line in lines))


def contrast_with(engine: Engine, candidates: str, answers: str, output: str) -> None:
    """Write which examples of a suite the engine's scores get right."""
    scores = candidate_scores(engine, [*read_documents(candidates)])
    count_stored_suite(scores, answers).save(output)


def probe_with(engine: Engine, options: Options, documents: str, output: str) -> None:
    """Write what `anaphor probe` finds on a sample of the documents."""
    probed = Probe(engine, options, sample_documents([*read_documents(documents)], TABLE_SENTENCES))
    failed = {row: why for found in probed.outputs.values() for row, why in found.failed.items()}
    _note_failed(output, failed, options)
    probed.evidence.save(output)


def _note_failed(output: str, failed: Mapping[int, str], options: Options) -> None:
    # A model on this machine would fail in the same way again.
    may_pass = bool(options.server) and any(fault in PASSING_FAULTS for fault in failed.values())
    write_failed(output, failed, may_pass)
