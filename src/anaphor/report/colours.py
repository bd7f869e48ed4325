"""One colour for each system, in every figure and on every page."""

from collections.abc import Iterable
from itertools import chain, cycle

from anaphor.systems.registry import SYSTEMS

# Okabe and Ito's palette, which colour-blind readers can tell apart, goes to the commonest systems.
_CLEAREST = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9")
_COMMONEST = ("base-sent", "base-doc", "trans-coref", "trans-coref-rr", "trans-enc", "han-next")
_FURTHER = (
    *("#7b5fd1", "#999933", "#aa3377", "#44aa99", "#8c564b", "#ee6677", "#777777", "#66a61e"),
    *("#5566aa", "#bb8855", "#e040c0", "#2e7d5b", "#c0392b", "#00a5c8", "#b39ddb", "#c9b400"),
)


def system_colours(labels: Iterable[str]) -> dict[str, str]:
    """anaphor's own systems always have the same. Any other takes the first that is left."""
    ours = (SYSTEMS[name].label for name in dict.fromkeys([*_COMMONEST, *SYSTEMS]))
    palette = (*_CLEAREST, *_FURTHER)
    fixed, labels = dict(zip(ours, palette, strict=False)), list(labels)
    taken = {fixed.get(label) for label in labels}
    free = chain((colour for colour in palette if colour not in taken), cycle(palette))
    return {label: fixed.get(label) or next(free) for label in dict.fromkeys(labels)}
