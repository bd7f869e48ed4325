"""A table, figure or page declares the files that it needs, and the DAG follows from that."""

import os
from collections.abc import Iterable

from anaphor.planning.plan import Plan, Product

EVERYTHING = "reproduce-all"


def target_needs(plan: Plan, name: str) -> list[str]:
    """Return the files that a table, figure or page is made from."""
    return plan.targets[name].needs(plan.for_target(name))


def build_target(plan: Plan, name: str) -> Product:
    """Make a table, figure or page, whose `target_needs` must exist."""
    return plan.targets[name].build(plan.for_target(name))


def files_of(plan: Plan, name: str) -> dict[str, str]:
    """Return a target's own files, by format."""
    paths = {"table": plan.paths.table, "figure": plan.paths.figure, "page": plan.paths.page}
    return paths[plan.targets[name].kind](name)


def exhibits(plan: Plan, page: str) -> list[str]:
    """Return the tables and figures that a page shows."""

    def is_built(name: str) -> bool:
        is_there = all(map(os.path.exists, files_of(plan, name).values()))
        return is_there and all(map(os.path.exists, target_needs(plan, name)))

    names = [name for name in plan.targets if plan.targets[name].kind != "page"]
    return [*filter(is_built, names)] if plan.targets[page].only_built else names


def products(plan: Plan, target: str) -> dict[str, dict[str, str]]:
    """Return the files of each table, figure and page that a target stands for."""
    if target == EVERYTHING:
        names = [name for name in plan.targets if not plan.targets[name].only_built]
    else:
        names = (
            [*exhibits(plan, target), target] if plan.targets[target].kind == "page" else [target]
        )
    return {name: files_of(plan, name) for name in names}


def page_needs(plan: Plan, page: str, asked: Iterable[str]) -> list[str]:
    """A page waits for the tables and figures that were asked for with it."""
    beside = (name for name in asked if name in plan.targets and plan.targets[name].kind != "page")
    files = [path for name in (page, *beside) for path in target_files(plan, name)]
    return [path for path in dict.fromkeys(files) if path not in files_of(plan, page).values()]


def target_files(plan: Plan, target: str) -> list[str]:
    """Return a target's products and what they are made from. Without the latter, a table that
    came with the checkout would pass for one that was computed here."""
    made = products(plan, target)
    written = (path for files in made.values() for path in files.values())
    return list(
        dict.fromkeys([*written, *(path for name in made for path in target_needs(plan, name))])
    )
