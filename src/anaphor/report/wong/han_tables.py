"""Tables 3, 4, 5 and 8 of Wong et al.: HAN on the test set, against Base Sent and the control."""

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
    trained = SYSTEMS[system].offsets
    offsets = {"han.offsets": trained, "decoding.offsets": trained if read is None else read}
    return plan.runs.named(corpus, system, offsets if trained else {})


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
    partial(run_of, system=CONTROL),
)


def han_table(title: str, corner: str, legend: str, grid: Grid, *rivals: Rival) -> Target:
    """Return a table in which every score of `grid` is tested against Base Sent, and HAN's also
    against the control and the `rivals`."""
    rivals = _CONTROL, *rivals
    legend += "".join(f" {r.mark}: significantly better than {r.label}." for r in rivals)
    tested = replace(
        grid, scores=partial(_against_base_sent, grid), paper=WONG, significance=_RANDOMISATION
    )

    def build(plan: Plan) -> Table:
        results = tested.results(plan)
        retests = [
            replace(tested, scores=partial(_against_rival, rival, grid), ranks=False).results(plan)
            for rival in rivals
        ]
        cells = []
        for place, retested in enumerate(zip(*retests, strict=True)):
            # The cell's note must explain each of its p-values that is missing.
            flaws = [flaw for test in (results[place], *retested) for flaw in test.baseline_flaws]
            results[place] = replace(results[place], baseline_flaws=flaws)
            cells.append(_marked(results[place].cell(plan), zip(rivals, retested, strict=True)))
        return Table(title, corner, cells, tested.notes(plan, results, legend))

    return Target(tested.needs, build)


def _against_base_sent(grid: Grid, plan: Plan) -> Iterator[Score]:
    for score in grid.scores(plan):
        yield replace(score, baseline=run_of(plan, score.run.corpus, BASELINE))


def _against_rival(rival: Rival, grid: Grid, plan: Plan) -> Iterator[Score]:
    for score in grid.scores(plan):
        is_han = score.run.entry.offsets
        yield replace(score, baseline=rival.run(plan, score.run.corpus) if is_han else None)


def _marked(cell: Cell, tests: Iterable[tuple[Rival, Result]]) -> Cell:
    for rival, result in tests:
        p_value, is_better = result.verdict.p_value, result.verdict.change == "better"
        column = {f"p_value_{rival.name}": "" if p_value is None else round(p_value, 4)}
        cell = replace(
            cell, record={**cell.record, **column}, mark=cell.mark + rival.mark * is_better
        )
    return cell


def bleu_by_corpus(plan: Plan) -> Iterator[Score]:
    """A row for each of the target's corpora, and a column for each baseline and system."""
    for metric, corpus in product(BLEUS, plan.target_corpora()):
        label = METRICS[metric].label
        for system in (*BASELINES, "han-next", "han-prev"):
            run = run_of(plan, corpus, system)
            yield Score(corpus, run.entry.label, run, metric, section=label, group=(metric, corpus))


TABLE3 = han_table(
    "Table 3: The next sentence and the previous one as context",
    "Corpus",
    "BLEU on the test set.",
    Grid(bleu_by_corpus),
    Rival("previous", "‡", "HAN (previous)", partial(run_of, system="han-prev")),
)


def _pronoun_scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        for system in (*BASELINES, "han-next", "han-prev"):
            run = run_of(plan, corpus, system)
            for metric in ("apt", "pronoun-precision", "pronoun-recall", "pronoun-f1", "crc"):
                yield Score(run.entry.label, METRICS[metric].label, run, metric, section=corpus)


TABLE4 = han_table("Table 4: Pronoun metrics", "System", "On the test set.", Grid(_pronoun_scores))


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


TABLE5 = han_table(
    "Table 5: Less context in decoding than in training",
    "System",
    "On the test set. HAN is one model, trained with two sentences on either side.",
    Grid(_with_less_context),
    Rival("no_context", "‡", "HAN with no context", partial(run_of, system="han-both", read=())),
)


def _on_both_test_sets(plan: Plan) -> Iterator[Score]:
    for score in bleu_by_corpus(plan):
        yield replace(score, row=f"{score.row}, own")
        yield replace(score, row=f"{score.row}, external", split="external")


TABLE8 = han_table(
    "Table 8: The corpus's own test set and an external one",
    "Test set",
    "BLEU. The paper's external set is that of Voita et al. (2018).",
    Grid(_on_both_test_sets),
)
