"""Rows that state their languages. In a bilingual chat, `source` is in the language of whoever
wrote the turn, so turns of the opposite direction are swapped to keep the dialogue whole.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Mapping

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading, name_files
from anaphor.corpus.readers.columns import Columns
from anaphor.corpus.readers.varieties import Varieties

logger = logging.getLogger(__name__)


class Directions:
    """Judges each row of a split, and in `finish` the split as a whole."""

    def __init__(self, reading: Reading) -> None:
        self._files = reading.files
        self._varieties = Varieties(reading)
        self._asked = base_language(reading.src), base_language(reading.tgt)
        self._being_read = f"{reading.src}-{reading.tgt} is being read"
        self._forward = self._opposite = 0
        # These faults depend on later rows, so each waits with the first row that may have it.
        self._if_none_is_forward: AnaphorError | None = None
        self._if_any_is_opposite: AnaphorError | None = None

    def is_opposite(
        self, columns: Columns, fields: Mapping[str, object], file: File, line: int | None
    ) -> bool:
        """Say whether to swap the sides of this row. A row of another pair is refused."""
        labelled = (_stated(fields.get(label), sides) for label, sides in columns.languages.items())
        for language in (columns.src, columns.tgt, *(e for row in labelled for _, e in row)):
            self._varieties.note(language, file, line)
        if not columns.languages or not (fields.get(columns.src) or fields.get(columns.tgt)):
            return False
        stated = stated_languages(columns, fields)

        def fault(label: str, cure: str) -> AnaphorError:
            cause = f"'{label}' is '{fields.get(label) or ''}' here, but {self._being_read}"
            return AnaphorError(cause, cure, file.name, line)

        wrong = [label for label, side, found in stated if differs(found, self._asked[side])]
        if not wrong:
            if any(found == self._asked[side] for _, side, found in stated):
                self._forward += 1
            elif not self._if_any_is_opposite:
                self._if_any_is_opposite = fault(
                    next(iter(columns.languages)),
                    "Other rows are of the opposite direction, so give every row its languages",
                )
            return False
        # A label may fix its column's language, as in "source,de".
        is_fixed = self._asked[1] in map(base_language, re.split(r"[\W_]+", columns.tgt))
        if is_fixed or any(found != self._asked[1 - side] for _, side, found in stated):
            third = [label for label, _, found in stated if found not in self._asked]
            raise fault(
                (third or wrong)[0],
                "Keep just the rows of that pair, or label the text columns by language",
            )
        self._opposite += 1
        self._if_none_is_forward = self._if_none_is_forward or fault(
            wrong[0],
            "No row is of that direction. Exchange the two languages, or to read the rows "
            f"backwards give `columns: [{columns.tgt}, {columns.src}]` in the experiment",
        )
        return True

    def finish(self) -> None:
        """Report the swaps. If every row needed one, the languages were likely given backwards."""
        if self._if_none_is_forward and not self._forward:
            raise self._if_none_is_forward
        if self._if_any_is_opposite and self._opposite:
            raise self._if_any_is_opposite
        if self._opposite:
            logger.warning(
                "%s: swapped the sides of %s of %s row(s), which are in the opposite direction",
                name_files(self._files),
                f"{self._opposite:,}",
                f"{self._opposite + self._forward:,}",
            )


def stated_languages(columns: Columns, fields: Mapping[str, object]) -> list[tuple[str, int, str]]:
    """Return (label, side, language) for each language that a row states."""
    return [
        (label, side, base_language(language))
        for label, sides in columns.languages.items()
        for side, language in _stated(fields.get(label), sides)
    ]


def _stated(cell: object, sides: tuple[int, ...]) -> list[tuple[int, str]]:
    """Return (side, language) for each language in a cell such as "de", "en-de_DE" or "de_en"."""
    text = str(cell or "")
    parts = [text] if len(sides) == 1 else text.split("-" if "-" in text else "_")
    if len(parts) != len(sides):
        return []
    return [(side, part.strip()) for side, part in zip(sides, parts, strict=True) if part.strip()]


def differs(found: str, asked: str) -> bool:
    return found != asked and len(found) == 2
