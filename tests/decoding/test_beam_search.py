from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch

from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.decoding.beam_search import beam_search
from anaphor.decoding.inference import translate_windows
from anaphor.decoding.nbest import pick_all, read_nbest, write_nbest
from anaphor.decoding.scoring import score_references
from tests.decoding.plain import SHORT, plain_coreference, plain_search, sentences_of
from tests.toys import DEVICES, VOCABULARY, toy_documents, toy_model, toy_windows, whole_batch


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("system", "norm", "size", "beam", "penalty"),
    [
        ("base-sent", "post", 1, 1, 1.0),
        ("base-sent", "pre", 1, 15, 0.0),  # wider than the vocabulary
        ("base-doc", "post", 3, 4, 0.6),
        ("trans-c-embedding", "pre", 3, 2, 1.0),
    ],
)
def test_cached_batched_search_equals_plain_search(system, norm, size, beam, penalty, device):
    model = toy_model(system, norm=norm).to(device)
    windows = toy_windows(toy_documents(count=2, longest=4), size)
    settings = replace(SHORT, beam=beam, length_penalty=penalty)
    fast = beam_search(model, whole_batch(windows).to(device), settings)
    for number, found in enumerate(fast):
        plain = plain_search(model, windows.batch(np.array([number])).to(device), settings)
        assert [each.ids for each in found] == [ids for _, ids in plain]
        assert [each.score for each in found] == pytest.approx([s for s, _ in plain], abs=1e-4)


def favouring(token):
    model = toy_model("base-doc")
    logits = model.logits
    model.logits = lambda states: logits(states) + 30 * (torch.arange(VOCABULARY) == token)
    return model


@pytest.mark.parametrize("favourite", [PAD, EOS, SEPARATOR, RESERVED])
def test_there_is_one_sentence_for_each_source_sentence_whatever_the_model_wants(favourite):
    documents = [*toy_documents(), [([4], [4]), ([], []), ([5], [5])]]
    batch = whole_batch(toy_windows(documents, size=4))
    for src, found in zip(batch.src, beam_search(favouring(favourite), batch, SHORT), strict=True):
        sources = sentences_of(src[src != PAD].tolist())
        assert found
        for hypothesis in found:
            assert [*map(bool, sentences_of(hypothesis.ids))] == [*map(bool, sources)]
            assert hypothesis.sentence == sentences_of(hypothesis.ids)[-1]
            assert PAD not in hypothesis.ids and hypothesis.ids.count(EOS) == 1


def test_a_sentence_that_never_ends_is_cut_with_a_warning(caplog):
    windows = toy_windows([[([4, 5], [4]), ([6], [4])]])
    lists = translate_windows(favouring(RESERVED), windows, SHORT, str, explain=False)
    assert [each.text for each in pick_all(lists, 0.0)] == ["[3, 3, 3]", "[3, 3]"]
    assert "2 of 2 translations were cut" in caplog.text


def test_batch_size_changes_no_list_and_lists_survive_their_file(tmp_path):
    model, windows = toy_model(), toy_windows()
    alone, together = (
        translate_windows(model, windows, SHORT, str, explain=True, batch_tokens=tokens)
        for tokens in (1, 10_000)
    )
    for one, other in zip(alone, together, strict=True):
        assert [each.text for each in one] == [each.text for each in other]
        assert [each.score(1) for each in one] == pytest.approx(
            [each.score(1) for each in other], abs=1e-4
        )
    write_nbest(tmp_path / "nbest", together)
    assert read_nbest(tmp_path / "nbest") == together
    assert pick_all(together, 0.0) == [candidates[0] for candidates in together]


def test_scoring_a_hypothesis_as_a_reference_gives_its_terms_of_equation_13():
    model, source = toy_model(), [3, 4, 3, 5, 4, 3, 6, 3]
    windows = toy_windows([[(source, [])]], size=1)
    (candidates,) = translate_windows(model, windows, SHORT, list, explain=True)
    forced = toy_windows([[(source, each.text)] for each in candidates], size=1)
    expected = [e.translation * (len(e.text) + 1) + 0.7 * e.coreference for e in candidates]
    assert score_references(model, forced, beta=0.7) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("early_stopping", "length"), [(False, 6), (True, 2)])
def test_poor_early_endings_do_not_stop_the_search_unless_asked_to(early_stopping, length):
    """At each step the end is the second choice, until after six words it is the first."""
    model, steps = toy_model("base-sent"), count()

    def logits(states):
        scores = torch.full((*states.shape[:-1], VOCABULARY), -20.0)
        scores[..., RESERVED], scores[..., EOS] = (0, -5) if next(steps) < 6 else (-5, 0)
        return scores

    model.logits = logits
    batch = whole_batch(toy_windows([[([4] * 8, [])]], size=1))
    ((best, _),) = beam_search(model, batch, replace(SHORT, beam=2, early_stopping=early_stopping))
    assert best.sentence == [RESERVED] * length


@pytest.mark.parametrize("system", ["trans-coref", "trans-coref-aligned"])
def test_a_list_for_reranking_repeats_no_sentence_and_keeps_its_best_and_true_scores(system):
    model, settings = toy_model(system), replace(SHORT, beam=4)
    batch = whole_batch(toy_windows(toy_documents(count=3, longest=4), size=3))
    plain, varied = (beam_search(model, batch, settings, explain=each) for each in (False, True))

    def distinct(lists):
        return [len({tuple(each.sentence) for each in found}) for found in lists]

    assert distinct(varied) == [*map(len, varied)]
    assert sum(distinct(varied)) > sum(distinct(plain))
    assert [found[0].ids for found in varied] == [found[0].ids for found in plain]
    for row, found in enumerate(varied):
        for each in found:
            forced = replace(batch.select(torch.tensor([row])), tgt=torch.tensor([each.ids]))
            total = model.translation_log_prob(forced).item()
            assert each.score == pytest.approx(total / len(each.ids), abs=1e-4)
            assert each.coreference == pytest.approx(
                plain_coreference(model, forced).item(), abs=1e-3
            )
