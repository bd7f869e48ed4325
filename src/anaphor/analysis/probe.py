"""Whether an engine uses its context, and whether that helps."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from anaphor.analysis.comparison import Comparison
from anaphor.analysis.probe_conditions import NONE, REPEAT, TRUE, conditions_of
from anaphor.analysis.probe_verdict import (
    CASE_METRICS,
    CASES,
    CHANGED,
    CHRF,
    Evidence,
    Findings,
    ProbeVerdict,
)
from anaphor.analysis.sampling import sample_cases, sample_documents, shuffled
from anaphor.analysis.translator import gather_scores, translate_output
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.engines.engine import Engine
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.evaluation import CXMI
from anaphor.evaluation.checks import require_languages, why_spoiled
from anaphor.evaluation.counting import count_outputs
from anaphor.evaluation.discourse.case import NEITHER, tally
from anaphor.evaluation.discourse.case_metrics import judged_cases
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output

Windows = Mapping[str, Sequence[Document]]  # by condition and sentence

_CHOSEN = " The sentences were chosen for their cases, so gains and losses elsewhere are not seen."

log = logging.getLogger(__name__)


class Probe:
    """Translates `documents` in each condition, with an engine that was opened with `options`.

    `outputs` has each condition's lines. `read` has, for each condition and sentence, the window
    that the model really read, which can be less than its `reach`. `given` numbers the sentences
    that were given context, from 0. Any other has the same input throughout, and is asked once.
    If `documents` are excerpts, `sizes` counts the sentences that each real document has of them.
    """

    def __init__(
        self,
        engine: Engine,
        options: Options,
        documents: Sequence[Document],
        sizes: Sequence[int] = (),
    ) -> None:
        self.documents, self.reach = documents, engine.reach
        self._has_excerpts = bool(sizes)
        self.sizes = sizes or [len(document.scored) for document in documents]
        self.segments = Segments.of(documents, (), options.tgt or "", options.src or "")
        conditions = conditions_of(documents, engine.reach, self.sizes)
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
        comparison = Comparison(
            self.segments, self.documents, self.outputs, baselines, sizes=self.sizes, read=self.read
        )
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
            sizes=self.sizes,
            reads_context=any(self.reach),
            counted={
                CHANGED: {name: self._count_changes(output) for name, output in outputs.items()},
                CHRF: dict(zip(outputs, chrf, strict=True)),
                CASES: {name: self._count_cases(output) for name, output in outputs.items()},
                CXMI: self.cxmi,
            },
            spoiled={name: reason for name, reason in reasons.items() if reason},
            failed=sum(any(row in out.failed for out in outputs.values()) for row in self.given),
        )

    @cached_property
    def verdict(self) -> ProbeVerdict:
        """The answer, with a caveat if the sentences were chosen for their cases."""
        verdict = Findings([self.evidence]).verdict()
        return replace(verdict, text=verdict.text + _CHOSEN * self._has_excerpts)

    def _count_cases(self, output: Output) -> Counted:
        """Count [right, right or wrong] of the kinds that these languages have. A sentence that
        does without the word is mostly a good paraphrase, and chrF sees the rest."""
        judged = (judged_cases(metric, self.segments, output.lines) for metric in CASE_METRICS)
        decided = (case for case in chain(*judged) if case.verdict != NEITHER)
        return Counted(tally(decided, len(output.lines)), "")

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
    return {name: Counted.of_values(means[name] - means[NONE]) for name in conditions}


def probe_model(
    options: Options, corpus: Sequence[Document], limit: int | None, cases: bool = False
) -> Probe:
    """Open a model and probe it on `limit` sentences, or refuse a corpus that can show nothing.
    With `cases`, those are sentences that have one."""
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
    segments = Segments.of(corpus, (), options.tgt or "", options.src or "")
    require_languages(segments)
    engine = open_engine(options, default_context=1)
    if not cases:
        return Probe(engine, options, sample_documents(corpus, limit))
    if not (sample := sample_cases(corpus, segments, max(engine.reach[0], 1), limit)):
        cause = "no case of gender or register has its cue within the model's context"
        raise AnaphorError(cause, "Leave out --cases, or give a larger --context")
    sizes = [sum(len(excerpt.scored) for excerpt in excerpts) for excerpts in sample]
    return Probe(engine, options, [*chain.from_iterable(sample)], sizes)
