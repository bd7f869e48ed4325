"""How each metric agrees with people. `pytest -s -m slow` prints the manual's table."""

from itertools import groupby

import numpy as np
import pandas
import pytest

from anaphor import Document
from anaphor.analysis.comparison import Comparison
from anaphor.core.lines import read_lines
from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Segments
from anaphor.evaluation.outputs import fit_output
from anaphor.evaluation.significance import by_document
from tests.evaluation.real_outputs import chat

pytestmark = pytest.mark.slow

NAMES = [
    *("bleu", "chrf", "d-bleu", "ter", "formality", "formality-switches", "term-consistency"),
    *("pronoun-f1", "muda-formality", "muda-pronouns", "muda-cohesion"),
]


def wmt23(shared_data):
    """People's scores are MQM's, for each system and document."""
    folder = shared_data / "wmt23-en-de"
    ids, sources, references = (
        [*read_lines(folder / f"{name}.gz")]
        for name in ("documents/en-de.docs", "sources/en-de.txt", "references/en-de.refA.txt")
    )
    runs = groupby(zip(ids, sources, references, strict=True), key=lambda row: row[0])
    documents = [Document(name, *[*zip(*rows, strict=True)][1:]) for name, rows in runs]
    files = sorted(folder.glob("system-outputs/en-de/*"))
    outputs = {e.name.removesuffix(".txt.gz"): e for e in files if "refA" not in e.name}
    scores = folder / "human-scores/en-de.mqm.seg.score.gz"
    rated = pandas.read_csv(scores, sep=r"\s+", names=["model", "score"], na_values="None")
    rated["doc_id"] = ids * (len(rated) // len(ids))
    return documents, outputs, rated


def wmt24_chat(shared_data):
    """People's scores are direct assessments of each turn in its chat."""
    _, documents, outputs = chat(shared_data)
    rated = pandas.read_csv(shared_data / "wmt24-chat/human_eval/docsqm2deu_ann.csv.gz")
    return documents, outputs, rated[(rated.tgt == "TGT") & ~rated.is_doc]


@pytest.mark.parametrize("load", [wmt23, wmt24_chat])
def test_bleu_and_chrf_agree_with_people_more_than_chance(shared_data, load):
    documents, outputs, rated = load(shared_data)
    segments, ids = Segments.of(documents, (), "de", "en"), [document.id for document in documents]
    fitted = {name: fit_output(given, segments, ids) for name, given in outputs.items()}
    comparison = Comparison(segments, documents, fitted, {})
    # On WMT23's paragraphs, of up to several hundred words, TER would take many minutes.
    names = [name for name in NAMES if (name, load) != ("ter", wmt23)]
    comparison.measure(names)
    people = rated.pivot_table("score", "model", "doc_id")
    people = people.reindex(index=[*outputs], columns=[each.id for each in documents]).to_numpy()
    print(f"\n{len(outputs)} systems, {np.isfinite(people).any(0).sum()} rated documents")
    shares = {}
    for name in names:
        metric = METRICS[name]
        sums = np.array(
            [by_document(e.counts, segments.documents) for e in comparison.counted[name].values()]
        )
        sign = 1 if metric.higher_is_better else -1
        scores = sign * metric.score(sums)  # [system, document]
        if metric.cases:
            scores[metric.cases(sums) == 0] = np.nan
        agreed = (scores - scores[:, None]) * (people - people[:, None])
        pairs = np.sum(abs(agreed) > 0)
        shares[name] = np.sum(agreed > 0) / pairs
        overall = rated.groupby("model").score.mean()[[*outputs]]
        pearson = np.corrcoef(sign * metric.score(sums.sum(1)), overall)[0, 1]
        print(f"{name:20} r = {pearson:5.2f}  {shares[name]:.0%} of {pairs // 2:,} pairs")
    assert min(shares["bleu"], shares["chrf"]) > 0.5
