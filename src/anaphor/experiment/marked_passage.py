"""A passage with its mentions marked, as `[the lamp](1)`: the text that heat maps show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.core.documents import Span
from anaphor.core.errors import AnaphorError

# The example of Vu et al., section 5, with their clusters.
GRANDMA = (
    "[I](1) hate that [you](2)'re leaving.",
    "Well, [Grandma](3)'s not doing well.",
    "So [you](2) have to drop everything to go take care of [her](3)?",
    "Yes, [William](1), [I](2) do.",
)

_MARK = re.compile(r"\[\s*([^\[\]\s][^\[\]]*?)\s*\]\((\w+)\)")


@dataclass(frozen=True)
class Mention:
    """`sentence` counts from 0, and `characters` lie in that sentence without its marks."""

    text: str
    cluster: str
    sentence: int
    characters: Span


def read_marks(marked: Sequence[str]) -> tuple[list[str], list[Mention]]:
    """Return the bare sentences and their mentions."""
    mentions = []
    for number, sentence in enumerate(marked):
        for mark in _MARK.finditer(sentence):
            start = len(_bare(sentence[: mark.start()]))
            mentions.append(Mention(mark[1], mark[2], number, (start, start + len(mark[1]))))
    if len(mentions) < 2:
        raise AnaphorError(
            "the passage marks fewer than two mentions",
            "Mark each with its cluster, as in '[The lamp](1) is old, but [it](1) works.'",
        )
    return [*map(_bare, marked)], mentions


def _bare(marked: str) -> str:
    return _MARK.sub(r"\1", marked)
