"""What every table and figure says about where it comes from."""

from __future__ import annotations

from collections.abc import Sequence

from anaphor.pipeline.plan import Plan

VU = "Vu et al. (2024)"
WONG = "Wong et al. (2020)"


def origin(plan: Plan, corpus: str) -> dict[str, str]:
    """Return the columns that close each row of a CSV."""
    return {
        "experiment": plan.name,
        "data": "synthetic" if plan.experiment.corpora[corpus].synthetic else "real",
        "annotator": plan.annotation(corpus).annotator,
        "comparable_with_paper": "yes" if plan.experiment.as_published else "no",
    }


def origin_notes(plan: Plan, corpora: Sequence[str], paper: str = VU) -> list[str]:
    by_kind: dict[str, list[str]] = {}
    for corpus in dict.fromkeys(corpora):
        kind = "{data} data, clusters from the '{annotator}' annotator".format(
            **origin(plan, corpus)
        )
        by_kind.setdefault(kind, []).append(corpus)
    data = "; ".join(f"{kind} ({', '.join(names)})" for kind, names in by_kind.items())
    notes = [f"Experiment '{plan.name}': {data}."]
    if not plan.experiment.as_published:
        notes.append(f"Not comparable with {paper}: the data or the settings differ.")
    return notes
