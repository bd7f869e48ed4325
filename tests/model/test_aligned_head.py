import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AlignedSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.decoding.beam_search import beam_search
from anaphor.decoding.beta import calibrate_beta
from anaphor.decoding.scoring import score_terms
from anaphor.model.alignment import Wordings
from anaphor.model.weights import copy_weights
from anaphor.stages.aligned_head import with_other_antecedents
from anaphor.training.aligned_head import Pairs, head_margins, train_head
from tests.decoding.plain import SHORT, plain_coreference
from tests.toys import DEVICES, toy_model, toy_windows, whole_batch

ALIGNED = "trans-coref-aligned"
IT, THING = 3, 6
PRONOUN_OF = {6: 3, 7: 4, 8: 5, 9: 3, 10: 4, 11: 5}


def mention(cluster, src, word):
    return [cluster, [PAD, PAD, PAD, src], [word, *[PAD] * 5], [1.0, *[0.0] * 5]]


def test_a_mention_gets_the_target_words_that_attended_to_it():
    src, tgt = torch.tensor([[5, 6, SEPARATOR, 7, EOS]]), torch.tensor([[8, 9, SEPARATOR, 10, EOS]])
    alignment = torch.zeros(1, 5, 5)
    alignment[0, [0, 0, 1, 2, 3, 3], [0, 1, 1, 1, 3, 0]] = torch.tensor(
        [0.2, 0.3, 1, 1, 0.75, 0.25]
    )
    mentions = torch.tensor([[0, 3, 4, 2], [0, 0, 2, 2]])
    ((first, second),) = Wordings.of(src, mentions, tgt, alignment).to_lists()
    assert first == [2, [PAD, PAD, 5, 6], [9, 8, 10, PAD, PAD, PAD], [1, 0.5, 0.25, 0, 0, 0]]
    assert second[1][-1] == 7 and (second[2][0], second[3][:2]) == (10, [0.75, 0])


def test_a_token_is_aligned_only_to_words_of_its_own_sentence():
    model = toy_model(ALIGNED)
    batch = toy_windows([[([4, 5], [6]), ([7, 8, 9], [10, 11])]], size=2).batch(np.array([1]))
    _, (alignment,) = model.decode_aligned(batch, model.encode(batch))
    assert (alignment > 0).int().tolist() == [[1, 1, 0, 0, 0, 0, 0]] * 2 + [
        [0, 0, 0, 1, 1, 1, 0]
    ] * 3
    assert alignment.sum(1).tolist() == pytest.approx([1] * 5)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("aware", [False, True])
def test_trees_and_single_windows_give_the_head_the_same_scores(aware, device):
    model, windows = toy_model(ALIGNED, sentence_aware=aware).to(device), toy_windows()
    alone = [
        plain_coreference(model, windows.batch(np.array([n])).to(device)).item()
        for n in range(len(windows))
    ]
    assert min(alone) < 0
    in_trees = [each.coreference for each in score_terms(model, windows, explain=True)]
    assert in_trees == pytest.approx(alone, abs=1e-3)


def test_it_judges_only_the_pronouns_that_it_had_negatives_for():
    model = toy_model(ALIGNED)
    linked = [[mention(0, THING, 8), mention(0, anaphor, 4)] for anaphor in (IT, 9)]
    pronoun, other, nothing = model.explain(Wordings.from_lists([*linked, []])).tolist()
    assert pronoun < 0 and other == nothing == 0


def test_it_cannot_score_inside_the_search():
    with pytest.raises(AnaphorError, match="only the paper's"):
        settings = replace(SHORT, rescore_every=1)
        beam_search(toy_model(ALIGNED), whole_batch(toy_windows()), settings, beta=1.0)


def agreeing_pairs(seed, count):
    draw, records = random.Random(seed), []
    for noun in draw.choices([*PRONOUN_OF], k=count):
        wrong = draw.choice([each for each in (3, 4, 5) if each != PRONOUN_OF[noun]])
        right, wrong = (
            [mention(0, THING, noun), mention(0, IT, e)] for e in (PRONOUN_OF[noun], wrong)
        )
        records.append({"right": right, "wrong": wrong, "weight": 1.0, "margin": None})
    return Pairs.of(records)


def test_alone_it_learns_agreement_from_the_translation_and_leaves_the_translator_as_it_was():
    model, test = toy_model(ALIGNED), agreeing_pairs(2, 60)
    before = copy_weights(model)
    assert (head_margins(model, test) > 0).mean() < 0.8
    settings = AlignedSettings(updates=150, learning_rate=0.01)
    train_head(model, [agreeing_pairs(0, 128)], agreeing_pairs(1, 32), settings)
    assert (head_margins(model, test) > 0).all()
    changed = {
        name for name, now in copy_weights(model).items() if not torch.equal(now, before[name])
    }
    assert changed and all(name.startswith("head.") for name in changed)


def test_beta_weighs_the_two_terms_by_what_each_knows():
    draw = np.random.default_rng(0)
    # The log-odds of a calibrated judge have a variance of twice their mean.
    first, second = draw.normal(1, 2**0.5, (2, 20_000))
    noise, weights = draw.normal(0, 1, 20_000), np.ones(20_000)
    assert calibrate_beta(first[:3000], second[:3000] / 2, weights[:3000]) == pytest.approx(
        2, abs=0.3
    )
    assert calibrate_beta(first[:3000], noise[:3000], weights[:3000]) <= 0.1


def test_the_control_keeps_each_pronoun_and_gives_an_example_another_ones_antecedent():
    examples = [
        [[mention(0, THING, noun), mention(0, IT, p)] for p in (3, 4)] for noun in (7, 8, 9)
    ]
    wordings = [*(each for example in examples for each in example), [], []]
    swapped = with_other_antecedents(wordings, [2, 2, 2, 2], {PAD, IT})
    assert [each[1] for each in swapped[:6]] == [each[1] for each in wordings[:6]]
    nouns = [each[0][2][0] for each in swapped[:6]]
    assert nouns[::2] == nouns[1::2] and sorted(nouns[::2]) == [7, 8, 9]
    assert all(now != was for now, was in zip(nouns[::2], (7, 8, 9), strict=True))
    assert swapped[6:] == [[], []]
