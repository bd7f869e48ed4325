"""Comparing any systems' translations of one test set, with no experiment."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from anaphor.analysis import prose
from anaphor.analysis.verdict import BY_DOCUMENT, Judge, Significance, Verdict, document_of_each
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.evaluation import BY_PRONOUN, METRICS
from anaphor.evaluation.checks import Problem, why_spoiled
from anaphor.evaluation.counting import prepare_and_count
from anaphor.evaluation.discourse.case import Case
from anaphor.evaluation.discourse.case_metrics import (
    JUDGES,
    WITHOUT_REFERENCE,
    changes,
    judged_cases,
)
from anaphor.evaluation.discourse.word_lists import word_list
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output

log = logging.getLogger(__name__)

OVERALL = ("bleu", "chrf", "d-bleu")
PHENOMENA = (
    "gender",
    "pronoun-choice",
    "formality",
    "formality-switches",
    "term-consistency",
    "pronoun-f1",
)
MUDA = ("muda-formality", "muda-pronouns", "muda-cohesion", "muda-verb-form")

FIGURES = ("value", "low", "high", "p_value")


@dataclass
class Comparison:
    """`segments` is the test set, and `documents` has its documents' ids and sentences.

    `baselines` names what each system is tested against. `training` reads a corpus for the metrics
    that learn, in place of the test set. `read` has the window that each system read for each line,
    where that is known. `counted` and `verdicts` are by metric, and then by system. `faults` has
    the reason for each metric that could not be counted at all.
    """

    segments: Segments
    documents: Sequence[Document]
    outputs: Mapping[str, Output]
    baselines: Mapping[str, str]
    significance: Significance = BY_DOCUMENT
    training: Callable[[], Iterable[Document]] | None = None
    sizes: Sequence[int] = ()  # of the documents that tests draw, if `documents` are excerpts
    read: Mapping[str, Sequence[Document]] = field(default_factory=dict)
    counted: dict[str, Mapping[str, Counted]] = field(default_factory=dict)
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)
    faults: dict[str, AnaphorError] = field(default_factory=dict)

    @cached_property
    def problems(self) -> dict[str, list[Problem]]:
        """What the checks find in each output."""
        return {name: output.problems(self.segments) for name, output in self.outputs.items()}

    @cached_property
    def unranked(self) -> list[str]:
        """The systems whose problems leave their scores meaningless."""
        return [name for name, problems in self.problems.items() if why_spoiled(problems)]

    @cached_property
    def tested(self) -> dict[str, str]:
        """The baseline of each system that can be held against its own. Systems that share one
        stand together."""
        pairs = [pair for pair in self.baselines.items() if not {*pair} & {*self.unranked}]
        order = [*self.baselines.values()]
        return dict(sorted(pairs, key=lambda pair: order.index(pair[1])))

    @property
    def case_metrics(self) -> list[str]:
        """The measured metrics that have a list of cases behind them."""
        return [
            metric
            for metric, counted in self.counted.items()
            if metric in JUDGES and not all(found.missing for found in counted.values())
        ]

    def measure(
        self, metrics: Sequence[str] | None = None, models: Mapping[str, str] | None = None
    ) -> None:
        """Count and judge each output by some metrics, with the pretrained `models` of any.

        By default those are all that need no such model, and the F1 of each pronoun apart.
        """
        pronouns = word_list(self.segments.lang, self.segments.word_list).pronouns.split()
        usual = [*OVERALL, *PHENOMENA, *(BY_PRONOUN + pronoun for pronoun in pronouns)]
        if not self.segments.references:
            usual = [*WITHOUT_REFERENCE]
        chosen = {name: METRICS[name] for name in metrics or usual}
        for name, metric in chosen.items():
            counted = self._count(name, (models or {}).get(name, metric.model))
            self.add(name, dict(zip(self.outputs, counted, strict=True)))

    def add(self, metric: str, counted: Mapping[str, Counted]) -> None:
        """Judge the systems by their counts."""
        counts = {name: [found.counts] for name, found in counted.items() if not found.missing}
        verdicts = self.judge(metric).verdicts(counts, self.baselines, self.unranked)
        self.counted[metric] = counted
        self.verdicts[metric] = {name: verdicts.get(name, Verdict()) for name in counted}

    def judge(self, metric: str) -> Judge:
        """Return the judge of one metric on this test set."""
        documents = document_of_each(self.sizes or [*map(len, self.segments.documents)])
        return Judge(METRICS[metric], documents, self.significance)

    def gains(self, metric: str) -> list[Record]:
        """Return each system's score minus its baseline's, with the interval of the test that gave
        its mark. One with too few cases is left out."""
        verdicts, gains = self.verdicts[metric], []
        for system, baseline in self.tested.items():
            if found := verdicts[system].difference:
                low, high = found.interval(self.significance.level)
                names = {"system": system, "baseline": baseline, "metric": metric}
                test = {"p_value": verdicts[system].p_value, "change": verdicts[system].change}
                gains.append(names | {"difference": found.value, "low": low, "high": high} | test)
        return gains

    def cases(self, metric: str, system: str) -> list[tuple[Case, str]]:
        """Return the cases behind a score, each with its change against the system's baseline.
        That is "" if either has no rank."""
        sides = system, self.baselines.get(system, system)
        ours, theirs = (
            judged_cases(metric, self.segments, self.outputs[side].lines) for side in sides
        )
        found = [""] * len(ours) if {*sides} & {*self.unranked} else changes(ours, theirs)
        return [*zip(ours, found, strict=True)]

    def warnings(self) -> list[str]:
        """Say what a reader must know before trusting the scores."""
        flawed = [
            name for name in self.outputs if self.problems[name] and name not in self.unranked
        ]
        notes = [self._problems_note(name) for name in self.unranked]
        if len(flawed) > prose.MOST_NAMES:
            notes.append(f"{len(flawed)} ranked outputs have faulty lines, which cost them points.")
        else:
            notes += map(self._problems_note, flawed)
        columns = {METRICS[metric].label: verdicts for metric, verdicts in self.verdicts.items()}
        counted = (found for systems in self.counted.values() for found in systems.values())
        notes += dict.fromkeys(filter(None, map(prose.warning_note, counted)))
        return notes + prose.too_few_note(columns)

    def record(self, metric: str, system: str) -> Record:
        """Return all that is known of one score. `note` has the reason for an n/a, or else every
        warning that bears on the score."""
        verdict, counted = self.verdicts[metric][system], self.counted[metric][system]
        baseline = self.baselines.get(system, "")
        notes = [
            self._problems_note(system),
            self._problems_note(baseline) if baseline in self.unranked else "",
            prose.warning_note(counted),
            f"{prose.TOO_FEW}." if verdict.too_few else "",
        ]
        scored = self.segments.documents if METRICS[metric].of_documents else counted.counts
        return {
            "system": system,
            "metric": metric,
            **{name: getattr(verdict, name) for name in (*FIGURES, "tied_with_best")},
            "cases": None if counted.missing else verdict.cases or len(scored),
            "signature": counted.signature,
            "note": counted.missing or " ".join(filter(None, notes)),
            "baseline": baseline,
            "change": verdict.change,
        }

    def records(self) -> list[Record]:
        """Return the `record` of each metric and system."""
        return [
            self.record(metric, name) for metric in self.counted for name in self.counted[metric]
        ]

    def _problems_note(self, system: str) -> str:
        return prose.problems_note(system, self.problems[system])

    def _count(self, name: str, model: str | None) -> list[Counted]:
        """What the languages, the files or a missing model rule out is n/a."""
        training = self.training or (lambda: self.documents)
        outputs = [output.lines for output in self.outputs.values()]
        try:
            self._require_inputs(name)
            if name == "crc" and model and not self.training:
                cure = "give `score` a corpus with --train"
                log.warning("CRC's ranker learns from the references that it judges; %s", cure)
            return prepare_and_count(name, replace(self.segments, model=model), outputs, training)
        except AnaphorError as error:
            if error.path:  # a user's own file is at fault
                raise
            self.faults[name] = error
            return [Counted.absent(error.cause)] * len(self.outputs)

    def _require_inputs(self, name: str) -> None:
        metric, segments = METRICS[name], self.segments
        if not segments.references and name not in WITHOUT_REFERENCE:
            raise AnaphorError("it needs a reference", "Give --ref")
        lacks_language = (metric.why_not or metric.cases) and not segments.src_lang
        if metric.reads_sources and (lacks_language or not segments.sources):
            cause = "it reads the sources too, and they or their language are not given"
            raise AnaphorError(cause, "Give --src and --src-lang")
        if metric.why_not and (reason := metric.why_not(segments.src_lang, segments.lang)):
            raise AnaphorError(reason, f"Check the languages, or leave out '{name}'")
