"""Rows that state their languages. In a bilingual chat, `source` is in the language of whoever
wrote the turn, so turns of the opposite direction are swapped to keep the dialogue whole.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.corpus.files import File, warn_of_all
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.columns import Columns, columns_by_role
from anaphor.corpus.readers.varieties import Varieties


class _Stated(NamedTuple):
    """What the column `label` says of a row's source (`side` 0) or target."""

    label: str
    side: int
    written: str
    language: str  # without its variety


class Directions:
    """Judges each row of a split, and in `finish` the split as a whole."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._varieties = reading, Varieties(reading)
        self._asked = base_language(reading.src), base_language(reading.tgt)
        self._rows: Counter[str] = Counter()
        # Whether such a row is at fault depends on later ones, so the first of each kind waits.
        self._faults: dict[str, AnaphorError] = {}

    def is_opposite(
        self, columns: Columns, fields: Mapping[str, object], file: File, line: int | None
    ) -> bool:
        """Say whether to swap the sides of this row. A row of another pair is refused."""

        def fault(label: str, cure: str) -> AnaphorError:
            pair = f"{self._reading.src}-{self._reading.tgt}"
            cause = f"'{label}' is '{fields.get(label) or ''}' here, but {pair} is being read"
            return file.error(cause, cure, line)

        stated = [*_stated(columns, fields)]
        for language in (columns.src, columns.tgt, *(cell.written for cell in stated)):
            self._varieties.note(language, file, line)
        if not columns.languages or not (fields.get(columns.src) or fields.get(columns.tgt)):
            return False
        wrong = [cell.label for cell in stated if cell.language != self._asked[cell.side]]
        self._rows["opposite" if wrong else "forward" if stated else "unstated"] += 1
        if not stated:
            cure = "Other rows are of the opposite direction, so give every row its languages"
            self._faults.setdefault("unstated", fault(next(iter(columns.languages)), cure))
        if not wrong:
            return False
        # A label may fix its column's language, as in "source,de".
        is_fixed = self._asked[1] in map(base_language, re.split(r"[\W_]+", columns.tgt))
        if is_fixed or any(cell.language != self._asked[1 - cell.side] for cell in stated):
            third = [cell.label for cell in stated if cell.language not in self._asked]
            cure = "Keep just the rows of that pair, or label the text columns by language"
            raise fault((third or wrong)[0], cure)
        cure = (
            "No row is of that direction. Exchange the two languages, or to read the rows "
            f"backwards give `columns: [{columns.tgt}, {columns.src}]` in the experiment"
        )
        self._faults.setdefault("opposite", fault(wrong[0], cure))
        return True

    def finish(self) -> None:
        """Report the swaps. If every row needed one, the languages were likely given backwards."""
        if not (swapped := self._rows["opposite"]):
            return
        if self._rows["unstated"] or not self._rows["forward"]:
            raise self._faults["unstated" if self._rows["forward"] else "opposite"]
        rows = f"{swapped:,} of {self._rows.total():,} row(s), which are in the opposite direction"
        warn_of_all(self._reading.files, f"swapped the sides of {rows}")


def label_in_language(fields: Mapping[str, object], label: str, lang: str) -> str:
    """Return the label of the side that a row says is in `lang`, or "" if it says that none is.
    Return `label` if the row does not say."""
    columns = columns_by_role(tuple(fields))
    stated = {cell.side: cell.language for cell in _stated(columns, fields)}
    if not (lang and stated and label in columns[:2]):
        return label
    sides = [side for side in stated if stated[side] == base_language(lang)] or {0, 1} - {*stated}
    return next(filter(None, ((columns.src, columns.tgt)[side] for side in sides)), "")


def _stated(columns: Columns, fields: Mapping[str, object]) -> Iterator[_Stated]:
    """Read cells such as "de", "en-de_DE" or "de_en"."""
    for label, sides in columns.languages.items():
        text = str(fields.get(label) or "").strip()
        parts = [text] if len(sides) == 1 else text.split("-" if "-" in text else "_")
        if text and len(parts) == len(sides):
            for side, written in zip(sides, map(str.strip, parts), strict=True):
                yield _Stated(label, side, written, base_language(written))
