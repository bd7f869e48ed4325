"""Signs that a model has failed outright, so that its score is no evidence about its method."""

from __future__ import annotations

from anaphor.evaluation.checks import why_collapsed as why_collapsed
from anaphor.evaluation.metric import Counts

_MIN_LINK_RATIO = 0.05


def why_unlinked(links: Counts) -> str | None:
    """Return the figures that show a coreference head to link next to nothing, if it does.

    links: [window, (right, predicted, expected)]
    """
    _, predicted, expected = links.reshape(-1, 3).sum(0)
    if predicted < _MIN_LINK_RATIO * expected:
        return f"links: {predicted:,}, where the annotator has {expected:,}"
    return None
