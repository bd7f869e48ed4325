"""Pairing the documents of one file with those of a test set, by their ids."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.one_side import Item
from anaphor.corpus.readers.records import PARAGRAPH_BREAK

_LISTED = 3  # ids that a message names

log = logging.getLogger(__name__)


def paired(
    items: Iterable[Item], names: Sequence[str], sizes: Sequence[int], path: str | Path
) -> list[Item]:
    """Return a file's documents in the order of the test set, whose documents have `names` and
    `sizes`. If either side has no ids of its own, the order is the file's."""
    found = [*items]
    named = {item.id: item for item in found if isinstance(item, Document) and item.id}
    if len(named) == len(found) and _are_comparable([*named], names):
        wanted = {*names}
        unknown = [name for name in named if name not in wanted]
        if missing := [name for name in names if name not in named]:
            more = f", and has {_listed(unknown)}, which the test set has not" if unknown else ""
            cure = "Give the same documents as the test set, under the same ids"
            raise AnaphorError(f"it lacks {_listed(missing)}{more}", cure, path)
        if unknown:
            log.warning("%s: left unused %s, which the test set has not", path, _listed(unknown))
        found = [named[name] for name in names]
    return [*map(_by_paragraph, found, sizes if len(sizes) == len(found) else [0] * len(found))]


def _are_comparable(ids: Sequence[str], names: Sequence[str]) -> bool:
    """Documents that have no ids get numbers, which say nothing about another file's ids."""
    if not (ids and names and all(names)) or len({*names}) < len(names):
        return False
    shared, numbered = {*ids} & {*names}, [_are_numbers(side) for side in (ids, names)]
    if all(numbered) and len(ids) == len(names):
        return False
    if any(numbered):
        return 2 * len(shared) > len(ids) > 1
    # A side that marks no documents is one document, of whatever name.
    return bool(shared) or (len(ids) > 1) == (len(names) > 1)


def _are_numbers(ids: Sequence[str]) -> bool:
    return any([*ids] == [str(first + n) for n in range(len(ids))] for first in (0, 1))


def _listed(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _LISTED:,} more" if len(ids) > _LISTED else ""
    return f"the document{'s' * (len(ids) > 1)} {', '.join(map(repr, ids[:_LISTED]))}{more}"


def _by_paragraph(item: Item, size: int) -> Item:
    """A document that came as one text has a line for each paragraph, if those are as many."""
    if isinstance(item, str):
        return item.replace(PARAGRAPH_BREAK, " ")
    if len(item.src) == 1 and len(paragraphs := item.src[0].split(PARAGRAPH_BREAK)) == size > 1:
        return replace(item, src=paragraphs, speakers=())
    return replace(item, src=[line.replace(PARAGRAPH_BREAK, " ") for line in item.src])
