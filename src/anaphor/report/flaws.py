"""What makes a score misleading though it was measured: an output's problems, or an idle head."""

from collections.abc import Iterator
from dataclasses import dataclass

from anaphor.analysis.prose import problems_note
from anaphor.core.lines import read_lines
from anaphor.core.settings import LEAST_LINK_SHARE
from anaphor.corpus.stored import scored_sentences
from anaphor.evaluation.checks import find_problems
from anaphor.evaluation.failed_requests import read_failed
from anaphor.evaluation.metric import Counted, Counts
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.provenance import split_label

NO_LINKS = "no-links"


@dataclass(frozen=True)
class Flaw:
    """`warnings` names what in the note is so grave that no claim may rest on the run."""

    note: str
    warnings: tuple[str, ...] = ()
    is_slight: bool = False  # some faulty lines, which only cost points

    @property
    def spoils(self) -> bool:
        """Whether the run gets no rank. An idle head's translations are sound."""
        return bool({*self.warnings} - {NO_LINKS})


def output_files(plan: Plan, run: Run, split: str) -> list[str]:
    """Return the split's documents, and then each seed's translations."""
    paths, runs = plan.paths, plan.seeds.runs(run).values()
    translations = (paths.translations(seeded.corpus, seeded.name, split) for seeded in runs)
    return [paths.documents(run.corpus, split), *translations]


def output_flaws(plan: Plan, run: Run, split: str) -> Iterator[Flaw]:
    """Yield what the checks find in each seed's translations."""
    documents, *translations = output_files(plan, run, split)
    sides = scored_sentences(documents)
    languages = plan.lang(run.corpus, "tgt"), plan.lang(run.corpus, "src")
    for name, path in zip(_seed_names(plan, run), translations, strict=True):
        if problems := find_problems([*read_lines(path)], *sides, *languages, read_failed(path)):
            kinds = dict.fromkeys(problem.kind for problem in problems if problem.spoils)
            output = f"{name} on {split_label(run.corpus, split)}"
            yield Flaw(problems_note(output, problems), tuple(kinds), is_slight=not kinds)


def link_files(plan: Plan, run: Run) -> list[str]:
    """Return one for each seed, or none if the system has no head that finds its own mentions."""
    links = run.entry.explains_clusters and run.entry.clusters != "shuffled-head"
    runs = plan.seeds.runs(run).values() if links else ()
    return [plan.paths.resolved(seeded.corpus, seeded.trained.name) for seeded in runs]


def idle_heads(plan: Plan, run: Run) -> Iterator[Flaw]:
    """Name the trained run, so that the rows which share its model share one finding."""
    for name, path in zip(_seed_names(plan, run.trained), link_files(plan, run), strict=False):
        if figures := why_unlinked(Counted.load(path).counts):
            note = (
                f"The coreference head of {name} on {run.corpus} links next to nothing on the "
                f"validation set ({figures}). Its scores are no evidence about the head or about "
                "reranking. Leave 'coreference.keep_gold: true' and 'mention_weight: 1' as they "
                "are by default, and if they are, train for longer."
            )
            yield Flaw(note, (NO_LINKS,))


def why_unlinked(links: Counts) -> str | None:
    """Return the figures that show a coreference head to link next to nothing, if it does.

    links: [window, (right, predicted, expected)]
    """
    _, predicted, expected = links.reshape(-1, 3).sum(0)
    if predicted < LEAST_LINK_SHARE * expected:
        return f"links: {predicted:,}, where the annotator has {expected:,}"
    return None


def _seed_names(plan: Plan, run: Run) -> list[str]:
    seeds = plan.seeds.runs(run)
    return [f"{run.label} with seed {seed}" if len(seeds) > 1 else run.label for seed in seeds]
