"""Choosing β: our sweep, with its counting, beside sacreBLEU's corpus score at each grid point."""

import logging
import random
import time
from collections.abc import Sequence

import numpy as np
import sacrebleu
from numpy.typing import NDArray

from anaphor.bench.turns import Side, speed_ratio, take_turns
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.corpus.stored import scored_sentences
from anaphor.decoding.beta import BETA_GRID, choose_beta, counts_along_grid
from anaphor.decoding.nbest import Candidate
from anaphor.evaluation.bleu import bleu_from_counts
from anaphor.stages.rerank import as_arrays

log = logging.getLogger(__name__)


def benchmark_rerank(
    documents: str, lang: str, repeats: int, sentences: int = 10_000, n_best: int = 50
) -> Record:
    """Return our rate of grid points over sacreBLEU's. It fails unless both choose the same β."""
    references = scored_sentences(documents)[1][:sentences]
    # Each turn of the peer has five neighbouring points, and the turns are spread over the grid.
    middles = np.linspace(0, len(BETA_GRID), repeats + 2, dtype=int)[:-1, None]
    points = (middles + np.arange(-2, 3)).clip(0, len(BETA_GRID) - 1)
    job = {"references": references, "lang": lang, "n_best": n_best, "points": points.tolist()}
    sides = {"ours": Side(f"{__name__}:Ours", job), "peer": Side(f"{__name__}:SacreBleu", job)}
    log.info("after its turns the peer checks β by a plain sweep, which takes about a minute")
    ours, peer = take_turns(sides, repeats, threads=1).values()
    curve = np.array(ours.about.pop("curve"))
    gap = max(
        np.abs(curve - peer.about.pop("curve")).max(),
        np.abs(curve[points[1:]] - [turn["scores"] for turn in peer.turns]).max(),
    )
    if gap > 1e-9 or ours.about["beta"] != peer.about["beta"]:
        raise AnaphorError(
            f"our β is {ours.about['beta']} and sacreBLEU's {peer.about['beta']}, "
            f"and BLEU differs by up to {gap:.2g}",
            "This is a fault of anaphor; please report it",
        )
    return {
        **speed_ratio("ratio", ours, peer),
        "same_beta": ours.about["beta"] == peer.about["beta"],
        "sentences": len(references),
        "n_best": n_best,
        "grid_points": len(curve),
        "sampled_points": points.size,
        "repeats": repeats,
        "threads": 1,
        "ours": ours.report("points_per_second"),
        "peer": peer.report("points_per_second"),
        "notes": [
            "the lists are synthetic: seeded perturbations of real references",
            "the peer's β is from a plain sweep of the whole grid over sacreBLEU's own counts",
        ],
    }


class _Lists:
    """Each hypothesis is its reference with a fifth or so of the words dropped, moved or replaced.
    Both of its scores fall with that share, each with noise of its own."""

    def __init__(self, job: Record) -> None:
        self.lang, self.references = job["lang"], job["references"]
        self._random, self._words = random.Random(1), " ".join(self.references).split()
        self.lists = [
            sorted(
                (self._candidate(words) for _ in range(job["n_best"])),
                key=lambda candidate: -candidate.translation,
            )
            for words in map(str.split, self.references)
        ]

    def _candidate(self, reference: Sequence[str]) -> Candidate:
        words, chance = [*reference], self._random
        share = 0.1 + 0.2 * chance.random()
        for _ in range(int(share * len(words) + chance.random())):
            word, edit = words.pop(int(chance.random() * len(words))), chance.random()
            if edit > 1 / 3:
                new = word if edit > 2 / 3 else chance.choice(self._words)
                words.insert(int(chance.random() * len(words)), new)
        translation, coreference = chance.gauss(-1 - share, 0.1), chance.gauss(-3 - 3 * share, 0.5)
        return Candidate(" ".join(words), translation, coreference, cut=False)


class Ours(_Lists):
    """The side that counts each hypothesis once, and sweeps the whole grid in each turn."""

    def turn(self, number: int) -> Record:
        arrays = as_arrays(self.lists, self.references, self.lang, lowercase=False)
        self._beta, _ = choose_beta(*arrays, bleu_from_counts)
        return {"amount": len(BETA_GRID)}

    def about(self) -> Record:
        """Return the chosen β, and BLEU at every point of the grid."""
        arrays = as_arrays(self.lists, self.references, self.lang, lowercase=False)
        curve = bleu_from_counts(counts_along_grid(*arrays, BETA_GRID))
        return {"name": "anaphor", "beta": self._beta, "curve": curve.tolist()}


class SacreBleu(_Lists):
    """The side that scores the whole corpus anew at each of a turn's `points`."""

    def __init__(self, job: Record) -> None:
        super().__init__(job)
        self._points = job["points"]
        self._bleu = sacrebleu.BLEU(force=True, trg_lang=self.lang, references=[self.references])
        self._translation = np.array([[each.translation for each in one] for one in self.lists])
        self._coreference = np.array([[each.coreference for each in one] for one in self.lists])

    def turn(self, number: int) -> Record:
        """The first point is not timed. It fills the tokenizer's cache, as in a real sweep."""
        first, *others = self._points[number]
        scores, started = [self._corpus_score(first)], time.perf_counter()
        scores += map(self._corpus_score, others)
        return {"amount": len(others), "seconds": time.perf_counter() - started, "scores": scores}

    def about(self) -> Record:
        """Return the best β, and BLEU at every point of the grid, by sacreBLEU's own counts."""
        counts = np.zeros((len(self.lists), 10), np.int64)
        counted, scores = np.full(len(self.lists), -1), {}
        of_sentence = sacrebleu.BLEU(force=True, trg_lang=self.lang, effective_order=True)
        for beta in BETA_GRID.tolist():
            winners = self._winners(beta)
            for sentence in np.flatnonzero(winners != counted):
                text = self.lists[sentence][winners[sentence]].text
                found = of_sentence.sentence_score(text, [self.references[sentence]])
                counts[sentence] = [*found.counts, *found.totals, found.sys_len, found.ref_len]
            counted, sums = winners, counts.sum(0).tolist()
            whole = sacrebleu.BLEU.compute_bleu(sums[:4], sums[4:8], sums[8], sums[9], "exp")
            scores[beta] = whole.score
        return {
            "name": f"sacreBLEU {sacrebleu.__version__}",
            "beta": max(sorted(scores, key=abs), key=scores.__getitem__),
            "curve": [*scores.values()],
        }

    def _winners(self, beta: float) -> NDArray[np.intp]:
        return (self._translation + beta * self._coreference).argmax(1)

    def _corpus_score(self, point: int) -> float:
        winners = zip(self.lists, self._winners(BETA_GRID[point]), strict=True)
        return self._bleu.corpus_score([one[best].text for one, best in winners], None).score
