"""Keeping text as text in CSV, Markdown and LaTeX."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping, Sequence

_LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "β": r"$\beta$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
    }
)


def latex(text: str) -> str:
    return text.translate(_LATEX)


def markdown(text: str) -> str:
    return re.sub(r"[\\`*_|$\[\]]|[<&](?=\S)", r"\\\g<0>", text)


def csv_text(rows: Sequence[Mapping[str, object]]) -> str:
    """Return CSV in which no text can start a spreadsheet formula. Numbers stay numbers."""
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return out.getvalue()


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value
