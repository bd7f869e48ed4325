"""A table as long CSV, Markdown and booktabs LaTeX."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from anaphor.analysis.verdict import Verdict
from anaphor.core.atomic import write_text
from anaphor.report.csv_files import NOT_AVAILABLE, csv_text
from anaphor.report.escaping import latex, markdown

Key = TypeVar("Key")
Member = TypeVar("Member")

_NO_CELL = "–"
_LONG_TEXT = 30  # characters; longer text wraps in LaTeX, and pads no other line of Markdown


@dataclass(frozen=True)
class Cell:
    """`record` is the cell's row in the CSV. The rest is how people see it.

    In a plot, its row is a line or a kind of bar, and its column is a panel.
    """

    row: str
    column: str
    text: str
    record: Mapping[str, Any]
    best: bool = False
    mark: str = ""
    section: str = ""  # a heading that a block of rows stands under
    aside: str = ""  # such as an interval, which is never bold
    verdict: Verdict = Verdict()  # noqa: RUF009  # behind `best` and `mark`, for a summary to tell

    @classmethod
    def of(
        cls, row: str, column: str, record: Mapping[str, Any], style: str = ",", section: str = ""
    ) -> Cell:
        """Show a record's value in the format `style`, unless it is n/a."""
        value = record["value"]
        text = value if value == NOT_AVAILABLE else format(value, style)
        return cls(row, column, text, record, section=section)


@dataclass(frozen=True)
class Table:
    """Sections, rows and columns stand in the order of their first cells."""

    title: str
    corner: str
    cells: Sequence[Cell]
    notes: Sequence[str]
    prose: bool = False  # the cells are words, not numbers: they align left, and wrap

    def save(self, files: Mapping[str, str]) -> None:
        write_text(files["csv"], csv_text([cell.record for cell in self.cells]))
        write_text(files["md"], self.to_markdown())
        write_text(files["tex"], self.to_latex())

    def to_markdown(self) -> str:
        """Return the title, the table with aligned columns, and the notes as a list."""

        def show(cell: Cell) -> str:
            text = markdown(cell.text)
            parts = f"**{text}**" if cell.best else text, cell.aside, cell.mark
            return " ".join(filter(None, parts))

        grid = [[markdown(self.corner), *map(markdown, self.columns)]]
        for section, rows in self._texts(markdown, show):
            if section:
                grid.append([f"*{section}*", *("" for _ in self.columns)])
            grid += rows
        first, *others = (
            min(max(3, *map(len, column)), _LONG_TEXT) for column in zip(*grid, strict=True)
        )
        pad, rule_end = (str.ljust, "-") if self.prose else (str.rjust, ":")
        grid.insert(1, ["-" * first, *("-" * (width - 1) + rule_end for width in others)])
        lines = [
            f"| {' | '.join([name.ljust(first), *map(pad, texts, others)])} |"
            for name, *texts in grid
        ]
        notes = [f"- {markdown(note)}" for note in self.notes]
        return "\n".join([f"## {markdown(self.title)}", "", *lines, "", *notes, ""])

    def to_latex(self) -> str:
        """Return a `table` environment that shrinks or wraps to the width of the line."""

        def show(cell: Cell) -> str:
            text = latex(cell.text)
            # A mark takes no room, so that the digits of a column stay aligned.
            mark = cell.mark and rf"\rlap{{{latex(cell.mark)}}}"
            aside = cell.aside and rf" {{\scriptsize {latex(cell.aside)}}}"
            return (rf"\textbf{{{text}}}" if cell.best else text) + aside + mark

        def line(texts: Sequence[str]) -> str:
            return " & ".join(texts) + r" \\"

        width = len(self.columns)
        body = [r"\toprule", line([latex(self.corner), *map(latex, self.columns)])]
        for section, rows in self._texts(latex, show):
            body.append(r"\midrule")
            if section:
                body.append(line([rf"\multicolumn{{{1 + width}}}{{l}}{{\textit{{{section}}}}}"]))
            body += map(line, rows)
        body.append(r"\bottomrule")
        if self.prose and any(len(cell.text) > _LONG_TEXT for cell in self.cells):
            wrapping = r">{\raggedright\arraybackslash}X" * width
            tabular = [
                rf"\begin{{tabularx}}{{\linewidth}}{{l{wrapping}}}",
                *body,
                r"\end{tabularx}",
            ]
        else:
            shrink_to_fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
            tabular = [
                shrink_to_fit,
                rf"\begin{{tabular}}{{l{('l' if self.prose else 'r') * width}}}",
                *body,
                r"\end{tabular}}",
            ]
        return "\n".join(
            [
                r"\begin{table}",
                r"\centering",
                *tabular,
                rf"\caption{{{latex(self.title.partition(': ')[2] or self.title)}.}}",
                r"{\smallskip\footnotesize\raggedright",
                *map(latex, self.notes),
                r"\par}",
                r"\end{table}",
                "",
            ]
        )

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(cell.column for cell in self.cells))

    @property
    def sections(self) -> dict[str, dict[str, dict[str, Cell]]]:
        """The cells by heading, row and column."""
        sections: dict[str, dict[str, dict[str, Cell]]] = {}
        for cell in self.cells:
            sections.setdefault(cell.section, {}).setdefault(cell.row, {})[cell.column] = cell
        return sections

    def _texts(
        self, escape: Callable[[str], str], show: Callable[[Cell], str]
    ) -> Iterator[tuple[str, list[list[str]]]]:
        """Yield each section's heading and the texts of its rows. A lone section needs none."""
        sections, columns = self.sections, self.columns
        for section, rows in sections.items():
            grid = [
                [escape(row), *(show(cells[e]) if e in cells else _NO_CELL for e in columns)]
                for row, cells in rows.items()
            ]
            yield escape(section) if len(sections) > 1 else "", grid


def grouped(pairs: Iterable[tuple[Key, Member]]) -> dict[Key, list[Member]]:
    """Return the distinct members of each key, both in the order in which they first come."""
    groups: dict[Key, list[Member]] = {}
    for key, member in dict.fromkeys(pairs):
        groups.setdefault(key, []).append(member)
    return groups


def cases_text(cases: Iterable[int]) -> str:
    """Say how many cases a column rests on, which may differ from row to row."""
    *fewer, most = sorted({*cases})
    return "".join(f"{least:,} to " for least in fewer[:1]) + plural(most, "case")


def plural(count: int, noun: str) -> str:
    """Return "1 case" or "1,200 cases"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
