"""The page: what it gathers, and how it becomes one file."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from importlib.resources import files as package_files
from itertools import chain
from typing import Any

import jinja2

from anaphor.core.atomic import write_text
from anaphor.experiment.run import Run
from anaphor.planning.plan import Plan
from anaphor.planning.targets import EVERYTHING, build_target, products
from anaphor.report import OF_VU, OF_WONG
from anaphor.report.claims import vu, wong
from anaphor.report.claims.claim import Claim, Finding, examine
from anaphor.report.claims.rules import Verdict
from anaphor.report.csv_files import NOT_AVAILABLE, read_records
from anaphor.report.html.curves import learning_curves
from anaphor.report.html.exhibits import FigureExhibit, TableExhibit
from anaphor.report.html.origin import Origin
from anaphor.report.html.privacy import without_paths
from anaphor.report.html.sentences import sentence_samples
from anaphor.report.provenance import shown_seed_notes
from anaphor.report.published import Paper, PublishedTable, load_paper
from anaphor.report.table import Table


@dataclass(frozen=True)
class Chapter:
    """All that concerns one paper, or both."""

    name: str
    paper: Paper
    findings: Sequence[Finding]
    tables: Sequence[TableExhibit]
    figures: Sequence[FigureExhibit]


@dataclass(frozen=True)
class Page:
    plan: Plan
    chapters: Sequence[Chapter]
    curves: Mapping[str, Any]
    samples: Sequence[Mapping[str, Any]]
    origin: Origin

    @classmethod
    def gather(cls, plan: Plan) -> Page:
        both = Paper("Both papers", "What neither of them measured", {})
        chapters = [
            _chapter(plan, "vu", load_paper("vu"), vu.CLAIMS),
            _chapter(plan, "wong", load_paper("wong"), wong.CLAIMS),
            _chapter(plan, "both", both, ()),
        ]
        curves = learning_curves(plan, _scored_runs(plan))
        return cls(plan, chapters, curves, sentence_samples(plan), Origin.gather(plan))

    def save(self, files: Mapping[str, str]) -> None:
        write_text(files["html"], self.to_html())

    def to_html(self) -> str:
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "."),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
        templates.filters |= {"without_paths": without_paths, "figures": _figures, "clock": _clock}
        script = _asset("curves.js") + _asset("sentences.js")
        return templates.get_template("page.html").render(
            vars(self),
            verdicts=list(Verdict),
            has_backbone=any(self.plan.settings(each).backbone for each in self.plan.corpora),
            seeds=self.plan.seeds.numbers(self.plan.corpora[0]),
            one_seed=" ".join(shown_seed_notes(self.plan, self.plan.corpora)),
            style=_asset("page.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _chapter(plan: Plan, name: str, paper: Paper, claims: Sequence[Claim]) -> Chapter:
    def exhibit(target: str) -> TableExhibit:
        # Only the Table knows its rows and columns; its CSV is a plain list of cells.
        table = build_target(plan, target)
        assert isinstance(table, Table)
        return TableExhibit.of(plan, target, table, paper.tables.get(target, PublishedTable()))

    own = [target for target in plan.targets if _chapter_of(target) == name]
    return Chapter(
        name,
        paper,
        [examine(claim, plan, paper) for claim in claims],
        [exhibit(target) for target in own if plan.targets[target].kind == "table"],
        [FigureExhibit.of(plan, target) for target in own if plan.targets[target].kind == "figure"],
    )


def _chapter_of(target: str) -> str:
    return "vu" if target in OF_VU else "wong" if target in OF_WONG else "both"


def _scored_runs(plan: Plan) -> Iterator[Run]:
    tables = (files["csv"] for files in products(plan, EVERYTHING).values() if "csv" in files)
    for record in chain.from_iterable(map(read_records, tables)):
        if record.get("run") and record.get("value") != NOT_AVAILABLE:
            yield Run.parse(record["corpus"], record["run"])


def _asset(name: str) -> str:
    return package_files(__package__).joinpath(name).read_text(encoding="utf-8")


def _figures(number: float) -> str:
    """Two decimals, or four where a bound would else look like zero."""
    number = round(number, 4) or 0.0
    return f"{number:.{4 if 0 < abs(number) < 0.01 else 2}f}".replace("-", "−")


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
