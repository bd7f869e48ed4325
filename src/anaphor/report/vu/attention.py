"""Figures 1 and 2 of Vu et al.: self-attention between the mentions of one passage."""

from collections.abc import Sequence
from functools import partial

from anaphor.engines.options import Options
from anaphor.experiment.marked_passage import read_marks
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Target
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.flaws import idle_heads, link_files
from anaphor.report.heat_maps import between_mentions
from anaphor.report.plots import Drawing, no_figure
from anaphor.report.provenance import origin, origin_notes, shown_seed_notes


def _corpus(plan: Plan) -> str:
    named = plan.experiment.heat_maps.corpus
    return named if named and named in plan.corpora else plan.main_corpora[0]


def _why_not(plan: Plan, system: str) -> str | None:
    corpus = _corpus(plan)
    return plan.why_no.clusters(corpus) or plan.why_no.run(corpus, system)


def _runs(systems: Sequence[str], plan: Plan) -> list[Run]:
    possible = (system for system in systems if not _why_not(plan, system))
    return [plan.runs.named(_corpus(plan), system) for system in possible]


def _folder(plan: Plan, run: Run) -> str:
    return plan.paths.model(run.corpus, plan.seeds.shown(run).name)


def _needs(systems: Sequence[str], plan: Plan) -> list[str]:
    runs = _runs(systems, plan)
    return [path for run in runs for path in (_folder(plan, run), *link_files(plan, run))]


def _build(title: str, systems: Sequence[str], in_head: bool, plan: Plan) -> Drawing:
    from anaphor.analysis.attention import mention_attention  # planning needs no torch

    corpus = _corpus(plan)
    columns = {"corpus": corpus, **origin(plan, corpus)}
    reasons = {system: why for system in systems if (why := _why_not(plan, system))}
    notes = [" ".join(origin_notes(plan, [corpus]) + shown_seed_notes(plan, [corpus]))]
    notes += [f"{NOT_AVAILABLE}: {why}." for why in dict.fromkeys(reasons.values())]
    if not (runs := _runs(systems, plan)):
        records = [
            {"system": system, "value": NOT_AVAILABLE, "note": why, **columns}
            for system, why in reasons.items()
        ]
        return no_figure(title, records, notes)

    sentences, mentions = read_marks(plan.experiment.heat_maps.passage)
    marked = [(mention.sentence, mention.characters) for mention in mentions]
    panels, trust = {}, plan.settings(corpus).named_parts
    for run in runs:
        model = Options(_folder(plan, run), device="cpu", trust=trust)
        panels[run.system] = mention_attention(model, sentences, marked, in_head)
        notes += [flaw.note for flaw in idle_heads(plan, run)]
    return between_mentions(title, mentions, panels, [" ".join(sentences), *notes], columns)


def _figure(title: str, systems: Sequence[str], in_head: bool) -> Target:
    return Target(partial(_needs, systems), partial(_build, title, systems, in_head), "figure")


FIGURE1 = _figure(
    "Self-attention between mentions in the last encoder layer",
    ["base-doc", "trans-enc", "trans-coref"],
    in_head=False,
)
FIGURE2 = _figure(
    "Self-attention between mentions in the coreference sub-model",
    ["trans-enc", "trans-coref"],
    in_head=True,
)
