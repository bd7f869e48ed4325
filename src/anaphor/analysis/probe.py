"""Whether an engine uses its context, and whether that helps."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from anaphor.analysis.compare import Comparison
from anaphor.analysis.conditions import NONE, REPEAT, TRUE, conditions_of
from anaphor.analysis.probe_verdict import CHANGED, CHRF, Evidence, Findings, ProbeVerdict
from anaphor.analysis.sampling import sample_documents, shuffled
from anaphor.analysis.translator import gather_scores, translate_output
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.engines.engine import Engine
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.evaluation import CXMI, count_outputs
from anaphor.evaluation.checks import why_spoiled
from anaphor.evaluation.cxmi import count_cxmi
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output
from anaphor.text.identification import require_language

if TYPE_CHECKING:
    from pandas import DataFrame

Windows = Mapping[str, Sequence[Document]]  # by condition and sentence

log = logging.getLogger(__name__)


class Probe:
    """Translates `documents` in each condition, with an engine that was opened with `options`.

    `outputs` has each condition's lines. `read` has, for each condition and sentence, the window
    that the model really read, which can be less than its `reach`. `given` numbers the sentences
    that were given context, from 0. Any other has the same input throughout, and is asked once.
    """

    def __init__(self, engine: Engine, options: Options, documents: Sequence[Document]) -> None:
        self.documents, self.reach = documents, engine.reach
        segments = Segments.of(documents, (), options.tgt or "")
        self.segments = replace(segments, src_lang=options.src or "")
        conditions = conditions_of(documents, engine.reach)
        true = [*engine.windows(conditions[TRUE])]
        self.given = [row for row, window in enumerate(true) if len(window.src) > 1]
        self.outputs: dict[str, Output] = {}
        self.read = {name: [*true] for name in conditions}
        for number, (name, windows) in enumerate(conditions.items()):
            # In one order, a repeat would meet the same batches and random numbers, and be a copy.
            again = (self.given[place] for place in shuffled(len(self.given), seed=number))
            asked = {row: windows[row] for row in (range(len(true)) if name == TRUE else again)}
            if asked:
                log.info("translating %s sentences; context: %s", f"{len(asked):,}", name)
            asker = engine.with_options(replace(options, repeat=1)) if name == REPEAT else engine
            start = self.outputs.get(TRUE, Output([""] * len(windows)))
            self.outputs[name] = _with_translations(start, asker, asked)
            for row, window in zip(asked, engine.windows(asked.values()), strict=True):
                self.read[name][row] = window
        self.cxmi = _count_cxmi(engine, conditions, self.given)

    @cached_property
    def comparison(self) -> Comparison:
        """The conditions as systems, each tested against the one without context."""
        baselines = {name: NONE for name in self.outputs if name != NONE}
        comparison = Comparison(self.segments, self.documents, self.outputs, baselines)
        comparison.measure()
        comparison.add(CXMI, self.cxmi)
        return comparison

    @cached_property
    def evidence(self) -> Evidence:
        """The counts that decide."""
        outputs = self.outputs
        chrf = count_outputs(CHRF, self.segments, [output.lines for output in outputs.values()])
        reasons = {name: why_spoiled(outputs[name].problems(self.segments)) for name in outputs}
        return Evidence(
            sizes=[len(document.scored) for document in self.documents],
            reads_context=any(self.reach),
            counted={
                CHANGED: {name: self._count_changes(output) for name, output in outputs.items()},
                CHRF: dict(zip(outputs, chrf, strict=True)),
                CXMI: self.cxmi,
            },
            spoiled={name: reason for name, reason in reasons.items() if reason},
            failed=sum(any(row in out.failed for out in outputs.values()) for row in self.given),
        )

    @cached_property
    def verdict(self) -> ProbeVerdict:
        return Findings([self.evidence]).verdict()

    def _count_changes(self, output: Output) -> Counted:
        """Count [changed, given context]. A request that failed is no change."""
        true, counts = self.outputs[TRUE], np.zeros((len(output.lines), 2), int)
        for row in self.given:
            has_failed = row in output.failed or row in true.failed
            counts[row] = output.lines[row] != true.lines[row] and not has_failed, 1
        return Counted(counts, "")


def _with_translations(start: Output, engine: Engine, asked: Mapping[int, Document]) -> Output:
    """Return `start` with new translations in the rows that are `asked`."""
    if not asked:
        return start
    rows, found = [*asked], translate_output(engine, [*asked.values()])
    lines = dict(enumerate(start.lines)) | dict(zip(rows, found.lines, strict=True))
    failed = {row: reason for row, reason in start.failed.items() if row not in asked}
    failed |= {rows[place]: reason for place, reason in found.failed.items()}
    return Output([*lines.values()], failed=failed)


def _count_cxmi(engine: Engine, conditions: Windows, given: list[int]) -> dict[str, Counted]:
    """A sentence that is given no context gains nothing from it."""
    means = {name: np.zeros(len(windows)) for name, windows in conditions.items()}
    try:
        for name, windows in conditions.items() if given else ():
            means[name][given] = gather_scores(engine.mean_log_probs, [windows[n] for n in given])
    except AnaphorError as error:
        return dict.fromkeys(conditions, Counted.absent(error.cause))
    return {name: count_cxmi(means[name], means[NONE]) for name in conditions}


def probe_model(options: Options, corpus: Sequence[Document], limit: int | None) -> Probe:
    """Open a model and probe it on `limit` sentences, or refuse a corpus that can show nothing."""
    if options.whole_documents:
        cure = "Give a number of earlier sentences instead"
        raise AnaphorError("in a whole document, no sentence's context can be swapped", cure)
    if not all(len(document.tgt) == len(document.src) for document in corpus):
        raise AnaphorError("the corpus has no references", "Give a parallel corpus")
    if sum(bool(document.scored) for document in corpus) < 2:
        cure = "Give several, with a blank line between them"
        raise AnaphorError("one document leaves no other context to swap in", cure)
    if all(len(document.src) == 1 for document in corpus):
        raise AnaphorError("no sentence has any context", "Give documents of several sentences")
    segments = Segments.of(corpus, (), options.tgt or "")
    require_language(segments.sources, options.src or "", "the source")
    require_language(segments.references, segments.lang, "the reference")
    engine = open_engine(options, default_context=1)
    return Probe(engine, options, sample_documents(corpus, limit))


class ProbeResult(NamedTuple):
    """`rows` is what `compare` returns, for the systems true, none, swapped and repeat."""

    rows: DataFrame
    verdict: ProbeVerdict


def probe(
    model: str | Path,
    corpus: Sequence[Document],
    *,
    limit: int | None = None,
    **options: Any,
) -> ProbeResult:
    """Find out whether a model uses its context, and whether that helps.

    `options` are those of `anaphor probe`, such as `context=3` or `server=URL`. A corpus from
    `read_corpus` knows its languages; other lists of documents need `src` and `tgt`.
    """
    languages: dict[str, Any] = {side: getattr(corpus, side, None) for side in ("src", "tgt")}
    chosen = Options(model=str(model), **languages | options)
    if not chosen.tgt:
        raise AnaphorError("the language of the references is not known", "Give `tgt`")
    probed = probe_model(chosen, corpus, limit)
    return ProbeResult(probed.comparison.frame(), probed.verdict)
