"""A table's or figure's CSV file, with one row for each cell: writing it, and reading it back."""

from __future__ import annotations

import csv
import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.receipts import why_stale

if TYPE_CHECKING:
    from pandas import DataFrame

NOT_AVAILABLE = "n/a"

_NUMBERS = (
    *("value", "low", "high", "std", "seeds", "count", "cases"),
    *("difference", "difference_low", "difference_high"),
    *("p_value", "p_value_control", "p_value_previous", "p_value_no_context"),
)


def csv_text(rows: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> str:
    """Return CSV in which no text can start a spreadsheet formula. Numbers stay numbers."""
    names = columns or list(dict.fromkeys(name for row in rows for name in row))
    lines = (_csv_line([row.get(name, "") for name in names]) for row in rows)
    return _csv_line(names) + "".join(lines)


def read_results(folder: str | Path, table: str) -> DataFrame:
    """Return a built table or figure of `folder`, such as results/demo, with a row for each cell.

    A value that is n/a is NaN, and the column `note` says why. A stale table comes with a warning.
    """
    built = {path.stem: path for path in Path(folder).glob("*/*.csv")}
    if table not in built:
        cure = suggest(table, built) if built else f"Check the folder, or `anaphor run {table}`"
        raise AnaphorError(f"'{table}' has not been built here", cure, folder)
    files = built[table], built[table].with_suffix(".pdf")  # a figure's receipt is its PDF's
    if reason := why_stale(files, Path(folder).absolute().parent.parent):
        warnings.warn(f"{built[table]} is stale: {reason}. Build it again", stacklevel=2)
    return _read(built[table], na_values={name: ["", NOT_AVAILABLE] for name in _NUMBERS})


def read_records(path: str) -> list[dict[str, str]]:
    """Return the rows as text."""
    return _read(path, dtype=str).to_dict("records")


def _read(path: str | Path, **options: Any) -> DataFrame:
    import pandas  # planning does without

    frame = pandas.read_csv(path, keep_default_na=False, **options)
    return frame.replace("^'(?=[-+=@\t\r])", "", regex=True)  # what `_inert` added


def _csv_line(values: Sequence[object]) -> str:
    # Before Python 3.13, a CR in a field is quoted only if the writer ends its lines with one.
    out = io.StringIO()
    csv.writer(out).writerow(map(_inert, values))
    return out.getvalue().removesuffix("\r\n") + "\n"


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value
