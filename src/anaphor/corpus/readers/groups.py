"""Ready-made windows, as Voita et al. publish them: a line holds sentences joined by `_eos`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.lines import aligned_lines
from anaphor.corpus.readers.sides import pair_sides

SEPARATOR = re.compile(r"(?<!\S)_eos(?!\S)")


def read_groups(reading: Reading) -> Iterator[Document]:
    for src, tgt in pair_sides(reading.files, reading.src, reading.tgt):
        for number, source, target in aligned_lines(src, tgt):
            if not (source or target):
                continue
            sources, targets = (list(map(str.strip, SEPARATOR.split(s))) for s in (source, target))
            if len(sources) != len(targets):
                raise AnaphorError(
                    f"the group has {len(sources)} sentences, but {len(targets)} in {tgt.name}",
                    "Repair the line, or name the format 'lines' if `_eos` is ordinary text here",
                    src.name,
                    number,
                )
            yield Document("", sources, targets, context=len(sources) - 1)
