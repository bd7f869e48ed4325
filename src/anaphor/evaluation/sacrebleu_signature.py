"""sacreBLEU's signature of a metric, for scores that we count ourselves."""

from collections.abc import Sequence
from typing import Any


def signature(metric: Any, references: Sequence[Sequence[str]]) -> str:
    """Return what sacreBLEU's BLEU, CHRF or TER prints beside a score against these `references`
    [reference][sentence]. A blank line in a further one makes their number variable."""
    metric.corpus_score(["a"], [["a"]])  # it has no signature until it has scored
    has_gaps = not all(line.strip() for lines in references[1:] for line in lines)
    settings = metric.get_signature()
    settings.update("nrefs", "var" if has_gaps else len(references))
    return settings.format()
