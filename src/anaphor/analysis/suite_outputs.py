"""What a system that ran elsewhere made of a suite: a line for each input, in a file.

The file may cover the whole suite, or just the sample `rows`. `sizes` counts the inputs of each of
the suite's examples.
"""

import logging
from collections.abc import Sequence

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines

log = logging.getLogger(__name__)


def read_scores(path: str, sizes: Sequence[int], rows: Sequence[int]) -> list[float]:
    """Return the score of each candidate of the sampled examples."""
    for number, line in enumerate(lines := [*read_lines(path)], start=1):
        try:
            float(line.strip() or 0)
        except ValueError:
            cause = f"{line!r:.40} is no number"
            raise AnaphorError(cause, "Give one a line", path, number) from None
    lines = sampled_lines(path, lines, sizes, rows)
    if not all(map(str.strip, lines)):
        raise AnaphorError("a candidate has no score", "Fill the blank lines", path)
    if min(scores := [*map(float, lines)]) > 0:
        log.warning("all scores are positive; if they are losses, negate them")
    return scores


def sampled_lines(
    path: str, lines: list[str], sizes: Sequence[int], rows: Sequence[int]
) -> list[str]:
    """Return those of a file's lines that belong to the sampled examples."""
    wanted = {*rows}
    of_suite = [row for row, size in enumerate(sizes) for _ in range(size)]
    of_sample = [row for row in of_suite if row in wanted]
    for owners in (of_suite, of_sample):
        if len(lines) >= len(owners) and not "".join(lines[len(owners) :]).strip():
            return [line for line, row in zip(lines, owners, strict=False) if row in wanted]
    cause = f"it has {len(lines):,} lines, where {len(of_sample):,} are needed"
    raise AnaphorError(cause, "Give one for each line that --inputs prints", path)
