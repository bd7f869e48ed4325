"""Tables 3, 4, 5 and 8 of Wong et al.: HAN on the test set, against Base Sent and the control."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from anaphor.analysis.verdict import RANDOMISATION
from anaphor.evaluation import METRICS
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Target
from anaphor.report.provenance import WONG
from anaphor.report.results import Result, Score
from anaphor.report.scores import Grid
from anaphor.report.table import Cell, Table
from anaphor.systems.registry import SYSTEMS

BASELINE, CONTROL = BASELINES = ("base-sent", "base-sent-continued")
BLEUS = ("tokenized-bleu", "bleu")  # the paper's, and the standard one

_RANDOMISATION = replace(RANDOMISATION, level=0.005)


def run_of(plan: Plan, corpus: str, system: str, read: Sequence[int] | None = None) -> Run:
    """Return a system's run, decoded with the offsets `read`. HAN keeps the offsets that its
    name stands for, whatever the experiment sets."""
    own = SYSTEMS[system].offsets
    offsets = {"han.offsets": own, "decoding.offsets": own if read is None else read}
    return plan.runs.named(corpus, system, offsets if own else {})


@dataclass(frozen=True)
class Rival:
    """A further run that HAN is tested against. `name` ends the heading of its p-values."""

    name: str
    mark: str
    label: str
    run: Callable[[Plan, str], Run]  # on a corpus


_CONTROL = Rival(
    "control",
    "†",
    f"the control, '{SYSTEMS[CONTROL].label}', which has HAN's budget of updates",
    lambda plan, corpus: run_of(plan, corpus, CONTROL),
)


@dataclass(frozen=True)
class HanTable:
    """A table in which every score is tested against Base Sent, and HAN's against its rivals."""

    title: str
    corner: str
    legend: str
    scores: Callable[[Plan], Iterable[Score]]
    rivals: Sequence[Rival] = ()

    @property
    def target(self) -> Target:
        """The table as the workflow builds it."""
        return Target(self.needs, self.build)

    def needs(self, plan: Plan) -> list[str]:
        return _grid(self._tested(plan)).needs(plan)

    def build(self, plan: Plan) -> Table:
        """Mark each score against Base Sent, and then against the control and each rival."""
        grid = _grid(self._tested(plan))
        results = grid.results(plan)
        retests = [(rival, _retested(rival, plan, results)) for rival in (_CONTROL, *self.rivals)]
        for _, retested in retests:
            results = [*map(_with_flaws_of_rival, results, retested)]
        cells = [result.cell(plan) for result in results]
        legend = self.legend
        for rival, retested in retests:
            cells = [_marked(cell, rival, each) for cell, each in zip(cells, retested, strict=True)]
            legend += f" {rival.mark}: significantly better than {rival.label}."
        return Table(self.title, self.corner, cells, grid.notes(plan, results, legend))

    def _tested(self, plan: Plan) -> list[Score]:
        return [
            replace(score, baseline=run_of(plan, score.run.corpus, BASELINE))
            for score in self.scores(plan)
        ]


def _grid(scores: Sequence[Score]) -> Grid:
    return Grid(lambda _: scores, WONG, _RANDOMISATION)


def _retested(rival: Rival, plan: Plan, results: Sequence[Result]) -> list[Result]:
    def against(score: Score) -> Score:
        run = score.run
        return replace(score, baseline=rival.run(plan, run.corpus) if run.entry.offsets else None)

    return replace(_grid([against(result.score) for result in results]), ranks=False).results(plan)


def _with_flaws_of_rival(result: Result, retested: Result) -> Result:
    """The cell's note must explain each of its p-values that is missing."""
    return replace(result, baseline_flaws=[*result.baseline_flaws, *retested.baseline_flaws])


def _marked(cell: Cell, rival: Rival, result: Result) -> Cell:
    verdict = result.verdict
    p_value = "" if verdict.p_value is None else round(verdict.p_value, 4)
    record = {**cell.record, f"p_value_{rival.name}": p_value}
    return replace(cell, record=record, mark=cell.mark + rival.mark * (verdict.change == "better"))


def bleu_by_corpus(systems: Sequence[str], plan: Plan) -> Iterator[Score]:
    """A row for each of the target's corpora, and a column for each baseline and system."""
    for metric, corpus in product(BLEUS, plan.target_corpora()):
        label = METRICS[metric].label
        for system in (*BASELINES, *systems):
            run = run_of(plan, corpus, system)
            yield Score(corpus, run.entry.label, run, metric, section=label, group=(metric, corpus))


TABLE3 = HanTable(
    "Table 3: The next sentence and the previous one as context",
    "Corpus",
    "BLEU on the test set.",
    partial(bleu_by_corpus, ["han-next", "han-prev"]),
    [Rival("previous", "‡", "HAN (previous)", partial(run_of, system="han-prev"))],
).target


def _pronoun_scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        for system in (*BASELINES, "han-next", "han-prev"):
            run = run_of(plan, corpus, system)
            for metric in ("apt", "pronoun-precision", "pronoun-recall", "pronoun-f1", "crc"):
                yield Score(run.entry.label, METRICS[metric].label, run, metric, section=corpus)


TABLE4 = HanTable("Table 4: Pronoun metrics", "System", "On the test set.", _pronoun_scores).target


_READ = ((), (1, 2), (-2, -1), (-2, -1, 1, 2))


def _with_less_context(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baselines = (run_of(plan, corpus, system) for system in BASELINES)
        rows = [(run.entry.label, run, "") for run in baselines]
        for read in _READ:
            label = f"HAN, reading {', '.join(f'{offset:+}' for offset in read) or 'no context'}"
            setting = ",".join(map(str, read)) or "none"
            rows.append((label, run_of(plan, corpus, "han-both", read), setting))
        for label, run, setting in rows:
            for metric in (*BLEUS, "apt", "pronoun-f1"):
                column = METRICS[metric].label
                yield Score(label, column, run, metric, setting=setting, section=corpus)


TABLE5 = HanTable(
    "Table 5: Less context in decoding than in training",
    "System",
    "On the test set. HAN is one model, trained with two sentences on either side.",
    _with_less_context,
    [Rival("no_context", "‡", "HAN with no context", partial(run_of, system="han-both", read=()))],
).target


def _on_both_test_sets(plan: Plan) -> Iterator[Score]:
    for own in bleu_by_corpus(["han-next", "han-prev"], plan):
        yield replace(own, row=f"{own.row}, own")
        yield replace(
            own,
            row=f"{own.row}, external",
            split="external",
            group=(own.group, "external"),
        )


TABLE8 = HanTable(
    "Table 8: The corpus's own test set and an external one",
    "Test set",
    "BLEU. The paper's external set is that of Voita et al. (2018).",
    _on_both_test_sets,
).target
