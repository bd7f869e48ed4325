"""CRC, common reference context: our re-implementation of Jwalapuram et al. (2019).

The score is how often a ranker prefers a hypothesis's pronouns to the reference's, both read
between the same reference sentences. A tie counts half, so the reference itself gets 50.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.languages import base_language
from anaphor.evaluation.metric import (
    Counted,
    Metric,
    Preparation,
    Segments,
    percent_from_counts,
)
from anaphor.evaluation.neural import cased
from anaphor.evaluation.pronouns.swaps import InContext, swap_pronouns

RANKER = Format("crc-ranker", 1)
_RANKER_FILE = "ranker.json"

FEWEST_PAIRS, MOST_PAIRS = 20, 2000
_MOST_CANDIDATES = 100_000
_HELD_OUT = 0.1


def prepare_crc(preparation: Preparation, folder: Path) -> None:
    """Train the ranker on sentences from all over the training set. The last tenth tests it."""
    if not preparation.model:
        raise AnaphorError(
            "no pretrained encoder is named for CRC",
            "Name one, such as FacebookAI/roberta-base, under `metric_models` or with --model",
        )
    candidates = list(dict.fromkeys(islice(_with_pronouns(preparation), _MOST_CANDIDATES)))
    if len(candidates) < FEWEST_PAIRS:
        raise AnaphorError(
            f"CRC's ranker has only {len(candidates)} sentence(s) with a pronoun to learn from",
            f"Give a training corpus that has at least {FEWEST_PAIRS}",
        )
    from anaphor.evaluation.pronouns.ranker import describe, fit, load_encoder

    pairs = min(len(candidates), MOST_PAIRS)
    right = [candidates[number * len(candidates) // pairs] for number in range(pairs)]
    encoder = load_encoder(preparation.model, preparation.device)
    gaps = describe(encoder, right) - describe(encoder, swap_pronouns(right, preparation.seed))
    trained = pairs - round(_HELD_OUT * pairs)
    weights = fit(gaps[:trained])
    accuracy = 100 * float((gaps[trained:] @ weights > 0).float().mean())
    ranker = {"encoder": preparation.model, "pairs": trained, "accuracy": accuracy}
    RANKER.write(folder / _RANKER_FILE, {**ranker, "weights": weights.tolist()})


def count_crc(segments: Segments) -> Counted:
    """Count [1 if the hypothesis wins, 0.5 for a tie; 1] where the reference has a pronoun.

    A hypothesis that has none loses.
    """
    from anaphor.evaluation.pronouns.ranker import describe, load_encoder

    ranker = RANKER.read(segments.prepared / _RANKER_FILE)
    surroundings = segments.surroundings or [("", "")] * len(segments.references)
    hypotheses, references = (
        [
            InContext.of(*cased((before, line, after), segments.lowercase))
            for line, (before, after) in zip(lines, surroundings, strict=True)
        ]
        for lines in (segments.hypotheses, segments.references)
    )
    pairs = list(zip(hypotheses, references, strict=True))
    rivals = [(a, b) for a, b in pairs if a != b and a.pronouns and b.pronouns]
    distinct = list(dict.fromkeys(sentence for pair in rivals for sentence in pair))
    features = describe(load_encoder(ranker["encoder"], segments.device), distinct)
    scores = dict(zip(distinct, features.numpy() @ ranker["weights"], strict=True))

    def outcome(ours: InContext, theirs: InContext) -> float:
        if ours == theirs:
            return 0.5
        return (1 + np.sign(scores[ours] - scores[theirs])) / 2 if ours.pronouns else 0

    counts = [[outcome(ours, theirs), 1] if theirs.pronouns else [0, 0] for ours, theirs in pairs]
    signature = "re-implementation|encoder:{encoder}|pairs:{pairs}|held-out-accuracy:{accuracy:.1f}"
    return Counted(np.array(counts), signature.format_map(ranker) + "|case:lc" * segments.lowercase)


def _with_pronouns(preparation: Preparation) -> Iterator[InContext]:
    for document in preparation.documents():
        lines = ["", *cased(document.tgt, preparation.lowercase), ""]
        sentences = map(InContext.of, lines, lines[1:], lines[2:])
        yield from (sentence for sentence in sentences if sentence.pronouns)


def _why_not(src: str, tgt: str) -> str | None:
    return None if base_language(tgt) == "en" else "CRC judges translations into English only"


def _fetch(model: str, lang: str) -> object:
    from anaphor.evaluation.pronouns.ranker import load_encoder

    return load_encoder(model, "cpu")


CRC = Metric(
    "CRC",
    percent_from_counts,
    count_crc,
    prepare=prepare_crc,
    why_not=_why_not,
    fetch=_fetch,
    cases=lambda sums: sums[..., 1],
)
