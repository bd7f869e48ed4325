"""Choosing β: our sweep, with its counting, beside sacreBLEU's corpus score at each grid point."""

from __future__ import annotations

import logging

import numpy as np

from anaphor.bench.sides.reranking import Lists
from anaphor.bench.text import Text
from anaphor.bench.turns import Side, processor, speed_ratio, take_turns
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.decoding.beta import BETA_GRID, choose_beta, counts_along_grid
from anaphor.evaluation.bleu import bleu_from_counts
from anaphor.stages.rerank import as_arrays

_NEIGHBOURS = np.arange(-2, 3)

log = logging.getLogger(__name__)


def benchmark_rerank(text: Text, repeats: int, sentences: int = 10_000, n_best: int = 50) -> Record:
    """Return our rate of grid points over sacreBLEU's. It fails unless both choose the same β."""
    job: Record = {"documents": text.documents(), "lang": text.lang("tgt")}
    job |= {"sentences": sentences, "n_best": n_best}
    made = Lists(job)
    arrays = as_arrays(made.lists, made.references, made.lang, lowercase=False)
    curve = bleu_from_counts(counts_along_grid(*arrays, BETA_GRID))
    # The peer warms up at the best point, and is timed at others that are spread over the grid.
    best = BETA_GRID.searchsorted(choose_beta(*arrays, bleu_from_counts)[0])
    middles = [best, *np.linspace(0, len(curve), repeats + 2)[1:-1]]
    points = (np.array(middles, int)[:, None] + _NEIGHBOURS).clip(0, len(curve) - 1)
    sides = {
        "ours": Side("reranking:Ours", job),
        "peer": Side("reranking:SacreBleu", job | {"points": points.tolist()}),
    }
    log.info("after its turns the peer checks β by a plain sweep, which takes about a minute")
    ours, peer = take_turns(sides, repeats, threads=1).values()
    gap = np.abs(curve[points] - [turn["scores"] for turn in (peer.warm_up, *peer.turns)]).max()
    if gap > 1e-9 or ours.about["beta"] != peer.about["beta"]:
        raise AnaphorError(
            f"our β is {ours.about['beta']} and sacreBLEU's {peer.about['beta']}, "
            f"and BLEU differs by up to {gap:.2g}",
            "This is a fault of anaphor; please report it",
        )
    return {
        **speed_ratio("ratio", ours, peer),
        "same_beta": ours.about["beta"] == peer.about["beta"],
        "corpus": text.corpus,
        "sentences": len(made.lists),
        "n_best": n_best,
        "grid_points": len(curve),
        "sampled_points": points.size,
        "repeats": repeats,
        "threads": 1,
        "processor": processor(),
        "ours": ours.report("points_per_second"),
        "peer": peer.report("points_per_second"),
        "notes": [
            "the lists are synthetic: seeded perturbations of real references",
            "the peer's β is from a plain sweep of the whole grid over sacreBLEU's own counts",
        ],
    }
