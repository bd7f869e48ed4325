"""What every table and figure says about where it comes from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan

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


def origin_notes(plan: Plan, corpora: Sequence[str], paper: str = VU) -> list[str]:
    """Say what data an exhibit rests on, and whether it can be set beside the paper."""
    by_kind: dict[str, list[str]] = {}
    for corpus in dict.fromkeys(corpora):
        kind = "{data} data, clusters from the '{annotator}' annotator".format(
            **origin(plan, corpus)
        )
        if not plan.experiment.corpora[corpus].can_train:
            kind = "a real test set"
        elif backbone := plan.settings(corpus).backbone:
            kind += f", the pretrained backbone {backbone.name}, {_TUNINGS[backbone.tuning]}"
        by_kind.setdefault(kind, []).append(corpus)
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
    return note_naming(
        "Decoded in prefix mode, which forces the earlier translations where the paper translates "
        "each window anew",
        (run for run in runs if not run.engine and plan.runs.decoding(run).mode == "prefix"),
    )


def note_naming(statement: str, runs: Iterable[Run]) -> list[str]:
    """Return a note that says which runs the statement holds for, or none if there are none."""
    labels = dict.fromkeys(run.label for run in runs)
    return [f"{statement}: {'; '.join(labels)}."] if labels else []
