"""Fits the weights of `rules` on OntoGUM's training documents, and writes them to weights.txt.

    python tests/annotators/rules/fit_weights.py FOLDER

FOLDER holds conll/ and splits.md. Run it after changing a feature or a word list.
"""

import sys
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import optimize, sparse

from anaphor.annotators.conll.documents import read_conll
from anaphor.annotators.conll.files import split_files
from anaphor.annotators.rules import ranking, sieves
from anaphor.annotators.rules.annotator import RulesAnnotator
from anaphor.annotators.rules.lexicon import IT, THEY
from anaphor.annotators.rules.salience import LOWEST_SALIENCE

HEADER = """\
# The weights of ranking.py's features: for "it", for "they", and the feature.
# tests/annotators/rules/fit_weights.py wrote them, from OntoGUM's training documents.
"""
ROUNDS = 2  # features depend on the links made so far, and so on the weights
DECAY = 4.0


def gold_examples(documents):
    """Return each pronoun's choices and which of them are right, as the annotator meets them."""
    examples = {IT: [], THEY: []}

    def record(entities, index, candidates):
        cluster = cluster_of.get(entities.span(index), [])
        right = [_is_in(cluster, entities, candidate) for candidate in candidates]
        choices = ranking.choices(entities, index, candidates)
        examples[entities.mentions[index].agreement].append((choices, [not any(right), *right]))
        return ranking.probabilities(entities, index, candidates)

    with patch.object(sieves, "probabilities", record):
        for document in documents:
            cluster_of = {span: cluster for cluster in document.clusters for span in cluster}
            RulesAnnotator().annotate([document.passage])
    return examples


def _is_in(cluster, entities, index):
    """A phrase counts even if it ends elsewhere, since that is no fault of the weights."""
    mention, (start, _) = entities.mentions[index], entities.span(index)
    return any(
        first == start and end - start > mention.head_at - mention.start for first, end in cluster
    )


def fit(examples):
    """Return the weights under which the right choices are likeliest."""
    rows = [choice for choices, _ in examples for choice in choices]
    names = sorted({name for row in rows for name, value in row.items() if value})
    features = sparse.csr_array([[float(row.get(name, 0)) for name in names] for row in rows])
    right = np.array([flag for _, flags in examples for flag in flags])
    sizes = [len(choices) for choices, _ in examples]
    starts = np.cumsum(sizes) - sizes

    def loss(weights):
        odds = np.exp(features @ weights)
        of_all, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds / of_all.repeat(sizes) - odds * right / of_right.repeat(sizes)
        value = np.log(of_all / of_right).sum() + DECAY * weights @ weights / 2
        return value, slope @ features + DECAY * weights

    best = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return defaultdict(float, zip(names, best.round(2), strict=True))


def main(folder):
    documents = list(read_conll(split_files(folder / "conll", folder / "splits.md", "train")))
    weights = ranking.WEIGHTS
    weights[IT] = weights[THEY] = defaultdict(float, salience=1, none=LOWEST_SALIENCE)
    for _ in range(ROUNDS):
        for pronoun, examples in gold_examples(documents).items():
            weights[pronoun] = fit(examples)
    rows = [
        f"{weights[IT][name]:5.2f} {weights[THEY][name]:5.2f}  {name}\n"
        for name in sorted({*weights[IT], *weights[THEY]})
    ]
    Path(ranking.__file__).with_name("weights.txt").write_text(HEADER + "".join(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
