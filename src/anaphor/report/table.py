"""A table as long CSV, Markdown and booktabs LaTeX."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from anaphor.core.atomic import write_text
from anaphor.report.escaping import csv_text, latex, markdown


@dataclass(frozen=True)
class Cell:
    """`record` is the cell's row in the CSV. The rest is how people see it."""

    row: str
    column: str
    text: str
    record: Mapping[str, object]
    best: bool = False
    mark: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    corner: str
    cells: Sequence[Cell]
    notes: Sequence[str]

    def save(self, files: Mapping[str, str]) -> None:
        write_text(files["csv"], csv_text([cell.record for cell in self.cells]))
        write_text(files["md"], self.to_markdown())
        write_text(files["tex"], self.to_latex())

    def to_markdown(self) -> str:
        def show(cell: Cell) -> str:
            text = markdown(cell.text)
            return f"{f'**{text}**' if cell.best else text} {cell.mark}".strip()

        grid = [[markdown(self.corner), *map(markdown, self._columns)]]
        grid += [[markdown(row), *map(show, cells)] for row, cells in self._rows.items()]
        first, *others = (max(3, *map(len, column)) for column in zip(*grid, strict=True))
        grid.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
        lines = [
            f"| {' | '.join([name.ljust(first), *map(str.rjust, texts, others)])} |"
            for name, *texts in grid
        ]
        notes = [f"- {markdown(note)}" for note in self.notes]
        return "\n".join([f"## {markdown(self.title)}", "", *lines, "", *notes, ""])

    def to_latex(self) -> str:
        def show(cell: Cell) -> str:
            text = latex(cell.text)
            return (rf"\textbf{{{text}}}" if cell.best else text) + latex(cell.mark)

        def line(texts: Sequence[str]) -> str:
            return " & ".join(texts) + r" \\"

        caption = " ".join([f"{self.title.partition(': ')[2] or self.title}.", *self.notes])
        return "\n".join(
            [
                r"\begin{table}",
                r"\centering",
                rf"\begin{{tabular}}{{l{'r' * len(self._columns)}}}",
                r"\toprule",
                line([latex(self.corner), *map(latex, self._columns)]),
                r"\midrule",
                *(line([latex(row), *map(show, cells)]) for row, cells in self._rows.items()),
                r"\bottomrule",
                r"\end{tabular}",
                rf"\caption{{{latex(caption)}}}",
                r"\end{table}",
                "",
            ]
        )

    @property
    def _columns(self) -> list[str]:
        return list(dict.fromkeys(cell.column for cell in self.cells))

    @property
    def _rows(self) -> dict[str, list[Cell]]:
        """Every row has a cell in each column, and in the same order."""
        rows: dict[str, list[Cell]] = {}
        for cell in self.cells:
            rows.setdefault(cell.row, []).append(cell)
        return rows
