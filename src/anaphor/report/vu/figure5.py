"""Figure 5 of Vu et al.: the best translations that N-best lists hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anaphor.corpus.stored import scored_sentences
from anaphor.decoding.nbest import read_nbest
from anaphor.evaluation import METRICS
from anaphor.evaluation.bleu import count_bleu
from anaphor.evaluation.metric import Counted, Segments
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.results import Measure, Score
from anaphor.report.scores import Grid
from anaphor.report.vu.sweeps import BEAMS, PAIR, at_each_value


def count_oracle(
    lists: Sequence[Sequence[str]], references: Sequence[str], lang: str, lowercase: bool
) -> Counted:
    """Return the BLEU counts of each list's best text by sentence BLEU. Ties go to the first."""
    # Windows that differ only in their context end on the same sentence.
    distinct = [list(dict.fromkeys(texts)) for texts in lists]
    sizes = [len(texts) for texts in distinct]
    hypotheses = [text for texts in distinct for text in texts]
    repeated = [text for text, size in zip(references, sizes, strict=True) for _ in range(size)]
    counted = count_bleu(Segments(hypotheses, repeated, lang, lowercase=lowercase))
    by_sentence = np.split(counted.counts, np.cumsum(sizes)[:-1])
    best = [max(counts.tolist(), key=_sentence_bleu) for counts in by_sentence]
    return Counted(np.array(best), counted.signature)


def _sentence_bleu(counts: list[int]) -> float:
    """Unlike corpus BLEU, it leaves out the n-gram orders that a short sentence lacks."""
    from sacrebleu import BLEU

    matched, total, length, reference_length = counts[2:6], counts[6:], counts[0], counts[1]
    bleu = BLEU.compute_bleu(matched, total, length, reference_length, "exp", effective_order=True)
    return bleu.score


def _files(plan: Plan, run: Run, split: str) -> list[str]:
    paths = plan.paths
    return [paths.nbest(run.corpus, run.searched.name, split), paths.documents(run.corpus, split)]


def _count(plan: Plan, run: Run, split: str) -> Counted:
    nbest, documents = _files(plan, run, split)
    lists = [[candidate.text for candidate in candidates] for candidates in read_nbest(nbest)]
    lowercase = plan.settings(run.corpus).subwords.casing == "lowercase"
    return count_oracle(
        lists, scored_sentences(documents)[1], plan.lang(run.corpus, "tgt"), lowercase
    )


ORACLE_BLEU = Measure("oracle-bleu", METRICS["bleu"], _files, _count)


def _scores(plan: Plan) -> Iterator[Score]:
    return (replace(score, metric=ORACLE_BLEU) for score in at_each_value(BEAMS, PAIR, plan))


FIGURE5 = Grid(_scores).figure(
    "The best that an N-best list holds",
    "beam size (N)",
    "oracle BLEU",
    "Test set. The oracle reads the reference, and picks by sentence BLEU.",
    BEAMS,
)
