"""Sentences taken out of their context, or set in another document's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anaphor.data.arrays import Integers
from anaphor.data.windows import WindowSet

# As a WindowSet has them: sentences before the current one, start, end and cluster.
Mention = tuple[int, int, int, int]


@dataclass(frozen=True)
class _Passage:
    """A document that is made up for the sake of one sentence, `sentences[current]`."""

    sentences: list[int]  # by their numbers in the corpus
    current: int
    mentions: list[Mention]
    leading: Sequence[int] = ()  # the places of earlier sentences that get windows too


def without_context(windows: WindowSet, chosen: Integers) -> WindowSet:
    """Return a window for each of the `chosen`, in which its sentence is a whole document."""
    passages = [
        _Passage([windows.current[window]], 0, _mentions_in(windows, window, {0}))
        for window in chosen
    ]
    return _windows_of(passages, windows)[0]


def with_context_of(
    windows: WindowSet, chosen: Integers, donors: Integers, *, leading: bool = False
) -> tuple[WindowSet, Integers]:
    """Set each chosen window's sentence in its donor's context, on both sides and in both
    languages, but in no more sentences than it had. Return the windows, and which are the chosen.

    With `leading`, earlier sentences have windows too, as they do in the corpus, so that the
    prefix mode has their translations to start from.
    """
    passages = []
    for window, donor in zip(chosen, donors, strict=True):
        back = min(windows.current[each] - windows.first[each] for each in (window, donor))
        ahead = min(windows.last[each] - windows.current[each] for each in (window, donor))
        sentences = [windows.current[donor] + offset for offset in range(-back, ahead + 1)]
        sentences[back] = windows.current[window]
        own = _mentions_in(windows, window, {0})
        unused = 1 + max((cluster for *_, cluster in own), default=0)
        lent = _mentions_in(windows, donor, {*range(-ahead, back + 1)} - {0})
        mentions = own + [(before, start, end, unused + each) for before, start, end, each in lent]
        scored = [place for place in range(back) if windows.text["scored"][sentences[place]]]
        passages.append(_Passage(sentences, back, mentions, scored if leading else ()))
    return _windows_of(passages, windows)


def _mentions_in(windows: WindowSet, window: int, backs: set[int]) -> list[Mention]:
    """Return a window's mentions in some of its sentences, but none that this leaves alone."""
    mentions = [tuple(each) for each in windows.spans(window).tolist()]
    kept = [each for each in mentions if each[0] in backs]
    had, has = (Counter(cluster for *_, cluster in some) for some in (mentions, kept))
    return [each for each in kept if has[each[3]] > 1 or had[each[3]] == 1]


def _windows_of(passages: Sequence[_Passage], like: WindowSet) -> tuple[WindowSet, Integers]:
    scored, spans, counts, currents = [], [], [], []
    for passage in passages:
        places = [*passage.leading, passage.current]
        scored += [place in places for place in range(len(passage.sentences))]
        for place in places:
            spans += [(back - passage.current + place, *rest) for back, *rest in passage.mentions]
            counts.append(len(passage.mentions))
        currents.append(len(counts) - 1)
    text = {
        **like.excerpt(np.concatenate([passage.sentences for passage in passages])),
        "positions": np.concatenate([np.arange(len(passage.sentences)) for passage in passages]),
        "scored": np.array(scored, np.int64),
    }
    mentions = {"spans": np.array(spans, np.int64).reshape(-1, 4), "counts": np.array(counts)}
    return like.over(text, mentions), np.array(currents)
