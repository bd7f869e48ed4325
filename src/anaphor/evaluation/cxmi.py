"""CXMI (Fernandes et al. 2021): how much more probable its context makes a reference.

`analysis/probe.py` counts it: the gain in the mean log p of each reference's tokens.
"""

from anaphor.evaluation.metric import Metric, mean_from_counts

CXMI = Metric(
    "CXMI",
    mean_from_counts,
    None,
    why_not=lambda *_: "CXMI is measured by `anaphor probe` and by `table-context-use`",
    decimals=4,
    about="how much more probable the context makes the reference, in nats for each token",
)
