import random
import unicodedata
from types import SimpleNamespace

import numpy as np
import pytest
import sacrebleu

from anaphor.analysis.run_size import count_parameters
from anaphor.core.settings import ModelSettings
from anaphor.evaluation.bleu import bleu_from_counts
from anaphor.evaluation.metric import percent_from_counts
from anaphor.evaluation.pronouns.prf import (
    f1_from_counts,
    recall_from_counts,
)
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Settings
from anaphor.report.vu.figure5 import count_oracle
from anaphor.report.vu.table5 import choose_examples, linked_windows
from anaphor.report.vu.table10 import count_we
from anaphor.report.vu.table11 import at_base_size, seconds_per_update


def test_the_oracle_picks_as_sacrebleus_sentence_bleu_does():
    draw = random.Random(0)

    def sentence():
        return " ".join(draw.choices("abcd", k=draw.randint(0, 7)))

    references = [sentence() for _ in range(40)]
    lists = [[sentence() for _ in range(draw.randint(1, 6))] for _ in references]
    picked = [
        max(texts, key=lambda text: sacrebleu.sentence_bleu(text, [reference]).score)
        for texts, reference in zip(lists, references, strict=True)
    ]
    counts = count_oracle(lists, references, "de", lowercase=False).counts
    expected = sacrebleu.corpus_bleu(picked, [references]).score
    assert bleu_from_counts(counts.sum(0)) == pytest.approx(expected)


def test_the_oracle_finds_a_right_sentence_of_under_four_words():
    counted = count_oracle([["Nein .", "ja ."]], ["Ja ."], "de", lowercase=True)
    assert counted.counts[0, 2:4].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("source", "reference", "hypothesis", "counts"),
    [
        ("We go.", "Chúng ta đi.", "chúng ta đến.", [[1, 1]]),
        ("We're here.", "Chúng tôi ở đây.", "CHÚNG_TÔI ở đây.", [[1, 1]]),
        ("We go.", unicodedata.normalize("NFD", "Chúng tôi đi."), "Chúng tôi đi.", [[1, 1]]),
        ("We go.", "Chúng ta đi.", "Chúng tôi đi.", [[0, 1]]),
        ("We go.", "Chúng ta đi.", "", [[0, 1]]),
        ("We go.", "Chúng ta đi.", "Chúng ta, chúng ta đi.", [[0, 1]]),
        ("We, we.", "chúng tôi, chúng ta", "chúng ta, chúng tôi", [[0, 1]]),
        ("Our week.", "Tuần của chúng ta.", "Tuần của chúng ta.", [[0, 0]]),
        ("We go.", "Chúng tao đi.", "Chúng ta đi.", [[0, 0]]),
    ],
)
def test_we_is_right_only_if_every_one_matches_in_order(source, reference, hypothesis, counts):
    assert count_we([source], [reference], [hypothesis]).counts.tolist() == counts


def test_a_window_is_linked_if_one_cluster_reaches_back_from_its_last_sentence():
    windows = [
        [(0, 0), (0, 0), (1, 1), (2, 1)],  # (sentences back, cluster)
        [],
        [(1, 0), (1, 1), (0, 1)],
        [(1, 0), (2, 0)],
        [(0, 0), (0, 0)],
    ]
    spans = np.array([(back, 0, 1, cluster) for each in windows for back, cluster in each])
    assert linked_windows({"spans": spans, "counts": [*map(len, windows)]}).tolist() == [2]
    assert not linked_windows({"spans": spans[:0], "counts": [0, 0]}).size


def test_examples_are_the_first_largest_gain_and_loss_among_linked_sentences():
    right, close, wrong = "sie ist alt", "er ist alt", "xxx"
    proposed = [right, right, close, close, close, wrong]
    baseline = [wrong, close, wrong, wrong, right, right]
    among = np.array([1, 2, 3, 4])
    assert choose_examples(proposed, baseline, [right] * 6, among) == {"gain": 2, "loss": 4}
    assert choose_examples(proposed, proposed, [right] * 6, among) == {"gain": None, "loss": None}
    assert set(choose_examples(proposed, baseline, [right] * 6, among[:0]).values()) == {None}


def test_muc_of_counts_and_of_no_links():
    counts = np.array([[2, 2, 3], [0, 0, 0]])
    scores = [score(counts) for score in (percent_from_counts, recall_from_counts, f1_from_counts)]
    assert np.round(scores, 2).tolist() == [[100, 0], [66.67, 0], [80, 0]]


def test_an_updates_time_is_the_mean_over_uneven_stretches():
    assert seconds_per_update([{"update": 8, "seconds": 3}, {"update": 10, "seconds": 2}]) == 0.5


@pytest.mark.parametrize(
    ("system", "added"), [("g-transformer", 9_452_544), ("multi-resolution", 0), ("codonmt", 0)]
)
def test_a_small_models_parameters_at_base_size_differ_as_in_the_paper(system, added):
    small = Settings(model=ModelSettings(1, 1, 16, 2, 16))
    vocabulary = SimpleNamespace(src=range(50), tgt=range(50), backbone=None)
    ours, plain = (
        count_parameters(at_base_size(recipe_of(Run("toy-en-de", name), small)), vocabulary)
        for name in (system, "base-doc")
    )
    assert ours - plain == added
