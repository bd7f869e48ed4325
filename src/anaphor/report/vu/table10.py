"""Table 10 of Vu et al.: Vietnamese "we", with the listener (chúng ta) or without (chúng tôi)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anaphor.core.languages import base_language
from anaphor.core.lines import read_lines
from anaphor.corpus.stored import scored_sentences
from anaphor.evaluation.metric import Counted, Metric, percent_from_counts
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.results import Measure, Score
from anaphor.report.scores import Grid, against_base_doc

_ENGLISH_WE = re.compile(r"\bwe\b", re.IGNORECASE)
# Word segmenters join the two syllables with an underscore.
_VIETNAMESE_WE = re.compile(r"\bchúng[\s_]+(ta|tôi)\b")


def count_we(
    sources: Sequence[str], references: Sequence[str], hypotheses: Sequence[str]
) -> Counted:
    """Count [right, is a case] for each sentence. A case has "we", and a reference with either word
    for it. A translation is right if it has the same such words, in the same order."""
    counts = np.zeros((len(sources), 2), dtype=int)
    for row, (source, reference) in enumerate(zip(sources, references, strict=True)):
        if _ENGLISH_WE.search(source) and (expected := _words_for_we(reference)):
            counts[row] = _words_for_we(hypotheses[row]) == expected, 1
    return Counted(counts, f"sentences:{counts[:, 1].sum()}")


def _words_for_we(text: str) -> list[str]:
    return _VIETNAMESE_WE.findall(unicodedata.normalize("NFC", text).lower())


def _files(plan: Plan, run: Run, split: str) -> list[str]:
    paths = plan.paths
    return [paths.documents(run.corpus, split), paths.translations(run.corpus, run.name, split)]


def _count(plan: Plan, run: Run, split: str) -> Counted:
    documents, translations = _files(plan, run, split)
    return count_we(*scored_sentences(documents), [*read_lines(translations)])


WE_ACCURACY = Measure(
    "we-accuracy",
    Metric("Accuracy", percent_from_counts, None, cases=lambda sums: sums[..., 1]),
    _files,
    _count,
)


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        pair = [base_language(plan.lang(corpus, side)) for side in ("src", "tgt")]
        reason = None if pair == ["en", "vi"] else "the table needs an English-Vietnamese corpus"
        for score in against_base_doc(plan, corpus, ("base-doc", "g-transformer", "trans-coref")):
            yield replace(score, metric=WE_ACCURACY, missing=reason)


def _corpora(plan: Plan) -> list[str]:
    return [name for name in plan.corpora if base_language(plan.lang(name, "tgt")) == "vi"]


TABLE10 = Grid(_scores, corpora=_corpora).table(
    "Table 10: Translating “we” into Vietnamese",
    "System",
    "Accuracy in percent, on the test sentences with “we” whose reference has “chúng ta” or "
    "“chúng tôi”. A translation is right if it has the same ones in the same order.",
)
