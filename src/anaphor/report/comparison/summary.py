"""A comparison as Markdown, CSV, LaTeX and one page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from anaphor import __version__
from anaphor.analysis.comparison import Comparison
from anaphor.analysis.lists import COLUMNS, LISTS
from anaphor.core.atomic import refuse_input, write_text
from anaphor.core.languages import language_name
from anaphor.evaluation.outputs import Output
from anaphor.report.colours import system_colours
from anaphor.report.comparison import answer
from anaphor.report.comparison.changes import change_table, changes_in_words
from anaphor.report.comparison.differences import plot_differences
from anaphor.report.comparison.tables import domain_table, problem_table, score_tables
from anaphor.report.csv_files import csv_text
from anaphor.report.escaping import markdown
from anaphor.report.html.browser import browser_sample, plain_lines
from anaphor.report.html.rendering import render
from anaphor.report.table import Table, plural

FILES = (
    *("scores.csv", "scores.md", "scores.tex", "cases.csv", "problems.csv", "report.html"),
    *("differences.csv", "differences.pdf", "differences.png"),
)


@dataclass
class Summary:
    """`domains` has that of each document. A `verdict` stands in place of who is best."""

    comparison: Comparison
    domains: Sequence[str]
    verdict: str = ""
    about: str = ""  # how the translations were made

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Those that have something to show, by id."""
        others = {
            "changes": change_table(self.comparison),
            "domains": domain_table(self.comparison, self.domains),
            "problems": problem_table(self.comparison),
        }
        return score_tables(self.comparison) | {name: e for name, e in others.items() if e}

    @property
    def test_set(self) -> str:
        """A sentence on its languages and size."""
        segments = self.comparison.segments
        source = language_name(segments.src_lang)
        references = plural(len(segments.all_references), "reference")
        return (
            f"{f'{source} to' if source else 'Into'} {language_name(segments.lang)}: "
            f"{plural(len(segments.references or segments.sources), 'line')} in "
            f"{plural(len(self.comparison.sizes or segments.documents), 'document')}, "
            f"with {references if segments.references else 'no reference'}. {self.about}"
        ).strip()

    @property
    def answer(self) -> list[str]:
        """The sentences that the summary opens on."""
        return [self.verdict] if self.verdict else answer.overall(self.comparison)

    @cached_property
    def phenomena(self) -> list[str]:
        """Where context shows: the cases that were fixed and broken, and who is behind."""
        tell = changes_in_words if self.comparison.segments.references else answer.inconsistencies
        return [*tell(self.comparison), *answer.where_context_shows(self.comparison)]

    def to_markdown(self) -> str:
        """It ends on the answer, which so stays in view in a terminal."""
        found = " ".join([self.test_set, *self.answer])
        points = [*self.comparison.warnings(), *self.phenomena]
        ending = ["## In short", "", markdown(found), "", *(f"- {markdown(e)}" for e in points)]
        return "\n".join(
            [*(table.to_markdown() for table in self.tables.values()), *ending]
        ).strip()

    def to_latex(self) -> str:
        """Return all tables, with the warnings under the first."""
        first, *others = self.tables.values()
        first = replace(first, notes=[*self.comparison.warnings(), *first.notes])
        return "\n".join(table.to_latex() for table in (first, *others))

    def to_html(self) -> str:
        """Return the page of `compare`, or of `probe`, whose systems are one model's conditions."""
        comparison = self.comparison
        colours, lines = system_colours(comparison.outputs), [*plain_lines(comparison.documents)]
        names = [
            " · ".join(filter(None, [domain, document.id]))
            for document, domain in zip(comparison.documents, self.domains, strict=True)
            if document.scored
        ]
        return render(
            "comparison.html",
            summary=self,
            systems=plural(len(comparison.outputs), "system"),
            colours=colours,
            samples=[browser_sample(comparison, lines, names, colours)],
            version=__version__,
        )

    def save(self, folder: Path) -> None:
        """Write the scores in each format, the lists behind them, the page and the figure."""
        scores = score_tables(self.comparison).values()
        records = [cell.record for table in scores for cell in table.cells]
        texts = {
            "scores.csv": csv_text(records),
            "scores.md": f"{self.to_markdown()}\n",
            "scores.tex": self.to_latex(),
            **{
                f"{name}.csv": csv_text([*rows(self.comparison)], COLUMNS[name])
                for name, rows in LISTS.items()
            },
            "report.html": self.to_html(),
        }
        for name, output in self.comparison.outputs.items():
            if output.was_cut:
                texts[f"segments/{name}.txt"] = "".join(f"{line}\n" for line in output.lines)
        refuse_overwriting(folder, self.comparison.outputs)  # before any is written
        for name, text in texts.items():
            write_text(folder / name, text)
        files = {suffix: str(folder / f"differences.{suffix}") for suffix in ("csv", "pdf", "png")}
        plot_differences(self.comparison).save(files)


def refuse_overwriting(folder: Path, outputs: Mapping[str, Output]) -> None:
    """Refuse a folder in which `Summary.save` would replace an input. It needs no scores, so a
    command can ask before its long work."""
    cut = (f"segments/{name}.txt" for name, output in outputs.items() if output.was_cut)
    for name in (*FILES, *cut):
        refuse_input(folder / name)
