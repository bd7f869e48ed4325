"""A table, figure or page declares the files that it needs, and the DAG follows from that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Literal, Protocol

from anaphor.core.errors import AnaphorError
from anaphor.experiment.checks import check_corpus_ids, check_run
from anaphor.experiment.run import Run

if TYPE_CHECKING:
    from anaphor.planning.plan import Plan

EVERYTHING = "reproduce-all"


class Product(Protocol):
    def save(self, files: Mapping[str, str]) -> None:
        """Write one file for each format; `files` maps a suffix to its path."""


@dataclass(frozen=True)
class Sweep:
    key: str
    values: tuple[float, ...]  # unless the experiment gives its own


@dataclass(frozen=True)
class Target:
    """Its functions get the plan as `Plan.for_target` returns it."""

    needs: Callable[[Plan], list[str]]
    build: Callable[[Plan], Product]
    kind: Literal["table", "figure", "page"] = "table"
    sweep: Sweep | None = None
    corpora: Callable[[Plan], list[str]] | None = None  # if it covers others than the main ones


def target_needs(plan: Plan, name: str) -> list[str]:
    return plan.targets[name].needs(plan.for_target(name))


def build_target(plan: Plan, name: str) -> Product:
    return plan.targets[name].build(plan.for_target(name))


def products(plan: Plan, target: str) -> dict[str, dict[str, str]]:
    """Return the files of each table, figure and page that a target stands for. A page shows all
    the others."""
    is_all = target == EVERYTHING or plan.targets[target].kind == "page"
    paths = {"table": plan.paths.table, "figure": plan.paths.figure, "page": plan.paths.page}
    names = plan.targets if is_all else [target]
    return {name: paths[plan.targets[name].kind](name) for name in names}


def target_files(plan: Plan, target: str) -> list[str]:
    """Return a target's products and what they are made from. Without the latter, a table that
    came with the checkout would pass for one that was computed here."""
    made = products(plan, target)
    own = (path for files in made.values() for path in files.values())
    return list(dict.fromkeys([*own, *(path for n in made for path in target_needs(plan, n))]))


def check_target_settings(plan: Plan, name: str) -> None:
    own, sweep = plan.experiment.targets[name], plan.targets[name].sweep
    check_corpus_ids(own.corpora, plan.experiment)
    if sweep is None:
        if own.values:
            sweeping = (each for each in plan.targets if plan.targets[each].sweep)
            raise AnaphorError("it sweeps no setting", f"Give values only to {', '.join(sweeping)}")
        return
    corpora = own.corpora or plan.experiment.main_corpora or plan.experiment.corpora
    for corpus, value in product(corpora, own.values):
        # Windows with no room for the sentences ahead are left out of a sweep.
        if sweep.key != "window.size" or not 0 < value <= plan.settings(corpus).window.ahead:
            check_run(Run(corpus, "base-doc").changed({sweep.key: value}), plan.settings(corpus))
