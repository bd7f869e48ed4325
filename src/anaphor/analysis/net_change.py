"""Whether a system fixes more cases than it breaks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from anaphor.analysis.comparison import Comparison
from anaphor.analysis.verdict import Change
from anaphor.evaluation.discourse.case_metrics import BROKEN, FIXED


@dataclass(frozen=True)
class NetChange:
    """`p_value` is None where the cases lie in too few documents. `change` is what it shows.

    `reworded` is the gain in right cases where either side's verdict is `neither`. So the score
    moves by (fixed - broken + reworded) / cases.
    """

    fixed: int
    broken: int
    reworded: int
    cases: int
    p_value: float | None
    change: Change

    @classmethod
    def of(cls, comparison: Comparison, metric: str, system: str) -> NetChange:
        """Test a system against its baseline on the fixed and broken cases alone. The metric's
        own test also counts a paraphrase against a system, since that is not a right case."""
        cases, lines = comparison.cases(metric, system), len(comparison.outputs[system].lines)

        def by_line(*changes: str) -> np.ndarray:
            rows = [case.word.line for case, change in cases if not changes or change in changes]
            return np.bincount(np.array(rows, int), minlength=lines)

        fixed, broken, every = by_line(FIXED), by_line(BROKEN), by_line()
        judge = comparison.judge(metric)
        found = judge.difference(*([np.column_stack([side, every])] for side in (fixed, broken)))
        change: Change = ""
        if found and found.p_value < judge.significance.level:
            change = "better" if found.value > 0 else "worse"
        p_value = found.p_value if found else None
        counted, baseline = comparison.counted[metric], comparison.baselines[system]
        gain = counted[system].counts[:, 0].sum() - counted[baseline].counts[:, 0].sum()
        reworded = int(gain - (fixed - broken).sum())
        return cls(int(fixed.sum()), int(broken.sum()), reworded, len(cases), p_value, change)
