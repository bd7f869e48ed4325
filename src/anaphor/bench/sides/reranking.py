"""Two ways to choose β for the same synthetic N-best lists."""

from __future__ import annotations

import random
import time
from collections.abc import Sequence

import numpy as np
import sacrebleu
from numpy.typing import NDArray

from anaphor.core.formats import Record
from anaphor.corpus.stored import scored_sentences
from anaphor.decoding.beta import BETA_GRID, choose_beta
from anaphor.decoding.nbest import Candidate
from anaphor.evaluation.bleu import bleu_from_counts
from anaphor.stages.rerank import as_arrays

_SEED = 1


class Lists:
    """Each hypothesis is its reference with a fifth or so of the words dropped, moved or replaced.
    Both of its scores fall with that share, each with noise of its own."""

    def __init__(self, job: Record) -> None:
        self.lang: str = job["lang"]
        self.references = scored_sentences(job["documents"])[1][: job["sentences"]]
        self._random, self._words = random.Random(_SEED), " ".join(self.references).split()
        self.lists = [
            sorted(
                (self._candidate(words) for _ in range(job["n_best"])),
                key=lambda each: -each.translation,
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


class Ours(Lists):
    def turn(self, number: int) -> Record:
        arrays = as_arrays(self.lists, self.references, self.lang, lowercase=False)
        self._beta, _ = choose_beta(*arrays, bleu_from_counts)
        return {"amount": len(BETA_GRID)}

    def about(self) -> Record:
        return {"name": "anaphor", "beta": self._beta}


class SacreBleu(Lists):
    """`job["points"]` has, for each turn, some neighbouring places in the grid."""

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
        return {"name": f"sacreBLEU {sacrebleu.__version__}", "beta": self._plain_sweep()}

    def _winners(self, beta: float) -> NDArray[np.intp]:
        return (self._translation + beta * self._coreference).argmax(1)

    def _corpus_score(self, point: int) -> float:
        winners = zip(self.lists, self._winners(BETA_GRID[point]), strict=True)
        return self._bleu.corpus_score([one[best].text for one, best in winners], None).score

    def _plain_sweep(self) -> float:
        """Return the best β by sacreBLEU's own counts and score, at every point of the grid."""
        counts = np.zeros((len(self.lists), 10), np.int64)
        summed, counted, scores = counts.sum(0), np.full(len(self.lists), -1), {}
        of_sentence = sacrebleu.BLEU(force=True, trg_lang=self.lang, effective_order=True)
        for beta in BETA_GRID.tolist():
            winners = self._winners(beta)
            for sentence in np.flatnonzero(winners != counted):
                text = self.lists[sentence][winners[sentence]].text
                found = of_sentence.sentence_score(text, [self.references[sentence]])
                new = [*found.counts, *found.totals, found.sys_len, found.ref_len]
                summed += new - counts[sentence]
                counts[sentence] = new
            counted, sums = winners, summed.tolist()
            whole = sacrebleu.BLEU.compute_bleu(sums[:4], sums[4:8], sums[8], sums[9], "exp")
            scores[beta] = whole.score
        return max(sorted(scores, key=abs), key=scores.__getitem__)
