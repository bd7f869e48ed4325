"""From N-best lists to translations, with β chosen on the validation set."""

import logging
from collections.abc import Sequence

import numpy as np

from anaphor.core.atomic import write_text
from anaphor.corpus.stored import scored_sentences
from anaphor.decoding.beta import BETA, Floats, choose_beta, read_beta
from anaphor.decoding.nbest import Candidate, pick_all, read_nbest
from anaphor.evaluation.bleu import bleu_from_counts, count_lists
from anaphor.evaluation.metric import Counts

log = logging.getLogger(__name__)


def as_arrays(
    lists: Sequence[Sequence[Candidate]], references: Sequence[str], lang: str, lowercase: bool
) -> tuple[Floats, Floats, Counts]:
    """Return the translation scores, coreference scores and BLEU counts of `choose_beta`."""
    sizes = np.array([len(candidates) for candidates in lists])
    present = np.arange(sizes.max()) < sizes[:, None]
    flat = [candidate for candidates in lists for candidate in candidates]
    texts = [[candidate.text for candidate in candidates] for candidates in lists]
    counted, _ = count_lists(texts, [references], lang, lowercase)

    translation, coreference = np.full(present.shape, -np.inf), np.zeros(present.shape)
    counts = np.zeros((*present.shape, counted.shape[1]), np.int64)
    translation[present] = [candidate.translation for candidate in flat]
    coreference[present] = [candidate.coreference for candidate in flat]
    counts[present] = counted
    return translation, coreference, counts


def tune_beta(nbest: str, documents: str, lang: str, lowercase: bool, output: str) -> None:
    """Write the β under which reranking these N-best lists gives the highest BLEU."""
    _, references = scored_sentences(documents)
    translation, coreference, counts = as_arrays(read_nbest(nbest), references, lang, lowercase)
    beta, bleu = choose_beta(translation, coreference, counts, bleu_from_counts)
    unreranked = float(bleu_from_counts(counts[:, 0].sum(0)))
    log.info("β = %g takes validation BLEU from %.2f to %.2f", beta, unreranked, bleu)
    BETA.write(output, {"beta": beta, "bleu": bleu, "bleu_without_reranking": unreranked})


def write_translations(nbest: str, beta: str | None, output: str) -> None:
    """Write the best of each list, reranked if there is a file of `beta`."""
    best = pick_all(read_nbest(nbest), read_beta(beta) if beta else 0.0)
    write_text(output, "".join(f"{candidate.text}\n" for candidate in best))
