"""Table 5 of Wong et al.: one model, decoded with less context than it was trained with."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from anaphor.evaluation import METRICS
from anaphor.planning.plan import Plan
from anaphor.report.scores import Score
from anaphor.report.wong.comparison import BASELINES, BLEUS, Comparison, Rival, run_of

_READ = ((), (1, 2), (-2, -1), (-2, -1, 1, 2))


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baselines = (run_of(plan, corpus, system) for system in BASELINES)
        rows = [(run.entry.label, run, "") for run in baselines]
        for read in _READ:
            label = f"HAN, reading {', '.join(f'{offset:+}' for offset in read) or 'no context'}"
            setting = ",".join(map(str, read)) or "none"
            rows.append((label, run_of(plan, corpus, "han-both", read), setting))
        for label, run, setting in rows:
            for metric in (*BLEUS, "apt", "pronoun-f1"):
                column = METRICS[metric].label
                yield Score(label, column, run, metric, setting=setting, section=corpus)


TABLE5 = Comparison(
    "Table 5: Less context in decoding than in training",
    "System",
    "On the test set. HAN is one model, trained with two sentences on either side.",
    _scores,
    [Rival("no_context", "‡", "HAN with no context", partial(run_of, system="han-both", read=()))],
).target
