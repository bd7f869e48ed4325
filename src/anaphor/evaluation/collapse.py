"""Signs that a model has failed outright, so that its score is no evidence about its method."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from anaphor.evaluation.metric import Counts

# docs/tables-and-report.md states these thresholds.
_MIN_LENGTH_RATIO = 0.5
_MIN_DISTINCT_RATIO = 0.5
_COMMONEST = 5
_MAX_EXCESS_SHARE = 0.3  # by which the commonest sentences may cover more than the references' do
_MIN_SENTENCES = 20  # among fewer, a handful of chance repeats would cross the thresholds
_MIN_LINK_RATIO = 0.05


def why_collapsed(hypotheses: Sequence[str], references: Sequence[str]) -> str | None:
    """Return the figures that show translations to be repetitive or far too short, if they are.

    The references are the yardstick, since dialogues and generated text repeat themselves a lot.
    """
    signs = _repetition(hypotheses, references), _shortness(hypotheses, references)
    return ", and ".join(filter(None, signs)) or None


def why_unlinked(links: Counts) -> str | None:
    """Return the figures that show a coreference head to link next to nothing, if it does.

    links: [window, (right, predicted, expected)]
    """
    _, predicted, expected = links.reshape(-1, 3).sum(0)
    if predicted < _MIN_LINK_RATIO * expected:
        return f"links: {predicted:,}, where the annotator has {expected:,}"
    return None


def _repetition(hypotheses: Sequence[str], references: Sequence[str]) -> str | None:
    if (total := len(references)) < _MIN_SENTENCES:
        return None
    ours, theirs = Counter(hypotheses), Counter(references)
    if len(ours) < _MIN_DISTINCT_RATIO * len(theirs):
        return f"{len(ours):,} distinct among {total:,} sentences, against {len(theirs):,}"
    # A model can fall back on a stock sentence for much of the text, and vary on the rest.
    own, usual = (sum(n for _, n in each.most_common(_COMMONEST)) for each in (ours, theirs))
    if own - usual > _MAX_EXCESS_SHARE * total:
        return (
            f"its {_COMMONEST} commonest sentences make up {own / total:.0%}, "
            f"against {usual / total:.0%}"
        )
    return None


def _shortness(hypotheses: Sequence[str], references: Sequence[str]) -> str | None:
    # Characters, since Chinese and Japanese put no spaces between words.
    ours, theirs = (len("".join("".join(side).split())) for side in (hypotheses, references))
    if ours < _MIN_LENGTH_RATIO * theirs:
        return f"{ours:,} characters, against {theirs:,}"
    return None
