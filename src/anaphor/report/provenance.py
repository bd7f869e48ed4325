"""What every table and figure says about where it comes from."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.table import grouped

VU = "Vu et al. (2024)"
WONG = "Wong et al. (2020)"
_TUNINGS = {"full": "trained whole", "lora": "with LoRA", "frozen": "frozen"}
_SPLITS = {
    "valid": "validation set",
    "external": "external test set",
    "cataphora": "cataphora suite",
}


def is_as_published(plan: Plan, corpus: str) -> bool:
    """Both papers train from scratch, whatever an experiment says of itself."""
    return plan.experiment.as_published and not plan.settings(corpus).backbone


def origin(plan: Plan, corpus: str) -> dict[str, str]:
    """Return the columns that each row of a CSV has."""
    backbone = plan.settings(corpus).backbone
    return {
        "experiment": plan.name,
        "data": "synthetic" if plan.experiment.corpora[corpus].synthetic else "real",
        "annotator": plan.files.annotation(corpus).annotator,
        "comparable_with_paper": "yes" if is_as_published(plan, corpus) else "no",
        **({"backbone": backbone.name} if backbone else {}),
    }


def corpus_record(
    plan: Plan, corpus: str, why_missing: str | None, **columns: object
) -> dict[str, object]:
    """Return a row of a CSV that holds no scores. Given a reason, its `value` is n/a."""
    missing = {"value": NOT_AVAILABLE, "note": why_missing} if why_missing else {"note": ""}
    return {"corpus": corpus, **columns, **missing, **origin(plan, corpus)}


def origin_notes(plan: Plan, corpora: Sequence[str], paper: str = VU) -> list[str]:
    """Say what data an exhibit rests on, and whether it can be set beside the paper."""
    by_kind = grouped((_kind_of_data(plan, corpus), corpus) for corpus in corpora)
    data = "; ".join(f"{kind} ({', '.join(names)})" for kind, names in by_kind.items())
    notes = [f"Experiment '{plan.name}': {data}."]
    if any(plan.settings(corpus).backbone for corpus in corpora):
        notes.append(
            f"Not comparable with {paper}, who train from scratch: a pretrained backbone is a "
            "different condition."
        )
    elif not plan.experiment.as_published:
        notes.append(f"Not comparable with {paper}: the data or the settings differ.")
    return notes


def _kind_of_data(plan: Plan, corpus: str) -> str:
    if not plan.experiment.corpora[corpus].can_train:
        return "a real test set"
    kind = "{data} data, clusters from the '{annotator}' annotator".format(**origin(plan, corpus))
    if backbone := plan.settings(corpus).backbone:
        kind += f", the pretrained backbone {backbone.name}, {_TUNINGS[backbone.tuning]}"
    return kind


def reasons_for_na(missing: Iterable[tuple[str, str | None]]) -> list[str]:
    """Return a note for each reason among pairs (corpus, reason). An empty reason is none."""
    corpora = grouped((reason, corpus) for corpus, reason in missing if reason)
    return [f"{NOT_AVAILABLE} ({', '.join(names)}): {why}." for why, names in corpora.items()]


def split_label(corpus: str, split: str) -> str:
    """Name a split in a sentence, as in "the test set of ted-en-de"."""
    return f"the {_SPLITS.get(split, f'{split} set')} of {corpus}"


def shown_seed_notes(plan: Plan, corpora: Sequence[str]) -> list[str]:
    """Say whose model an exhibit shows, unless the experiment has just its one `seed`."""
    if all(plan.seeds.numbers(corpus) == [plan.settings(corpus).seed] for corpus in corpora):
        return []
    seeds = {corpus: plan.seeds.shown_number(corpus) for corpus in corpora}
    if len({*seeds.values()}) == 1:
        return [f"This shows seed {seeds[corpora[0]]} alone."]
    each = ", ".join(f"{seed} on {corpus}" for corpus, seed in seeds.items())
    return [f"This shows one seed alone: {each}."]


def decoding_notes(plan: Plan, runs: Iterable[Run]) -> list[str]:
    """Name the runs that are searched otherwise than in the paper."""
    statement = (
        "Decoded in prefix mode, which forces the earlier translations where the paper translates "
        "each window anew"
    )
    decoded = [run for run in runs if not run.engine]
    return notes_on_runs(decoded, lambda run: {statement: plan.runs.decoding(run).mode == "prefix"})


def notes_on_runs(
    runs: Sequence[Run], statements: Callable[[Run], Mapping[str, object]]
) -> list[str]:
    """Return a note for each statement that holds of some run, with their names. Where it holds of
    all runs of a system, as in a sweep, the system's name stands for them."""
    true = (
        (statement, run) for run in runs for statement, holds in statements(run).items() if holds
    )
    notes = []
    for statement, named in grouped(true).items():
        split = {run.entry.label for run in runs if run not in named}
        labels = (run.label if run.entry.label in split else run.entry.label for run in named)
        notes.append(f"{statement}: {'; '.join(dict.fromkeys(labels))}.")
    return notes
