from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import DecodingSettings, WindowSettings
from anaphor.core.symbols import EOS, SEPARATOR
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import translate_windows
from anaphor.decoding.prefixes import rounds
from tests.decoding.plain import SHORT, plain_coreference, plain_search, sentences_of
from tests.toys import DEVICES, text_arrays, toy_documents, toy_model, toy_windows

PREFIX = replace(SHORT, beam=3, mode="prefix")


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("system", "ahead"),
    [("trans-coref", 0), ("base-doc", 1), ("g-transformer", 0), ("hybrid-context", 0)],
)
def test_each_sentence_is_the_plain_search_after_the_earlier_translations(system, ahead, device):
    documents = [*toy_documents(count=2, longest=3), [([4], []), ([], []), ([5, 6], [])]]
    model, windows = toy_model(system).to(device), toy_windows(documents, 3, ahead)
    explain = system == "trans-coref"
    lists = translate_windows(model, windows, PREFIX, list, explain=explain)
    for number, found in enumerate(lists):
        earlier = [lists[each][0].text for each in range(windows.first[number], number)]
        sentences = [[]] * windows.before[number] + earlier
        written = [token for sentence in sentences for token in (*sentence, SEPARATOR)]
        batch = windows.batch(np.array([number])).to(device)
        plain = plain_search(model, batch, PREFIX, written)
        assert [each.text for each in found] == [sentences_of(i)[windows.back] for _, i in plain]
        assert [each.translation for each in found] == pytest.approx(
            [s for s, _ in plain], abs=1e-4
        )
        if explain:
            whole = replace(
                batch, tgt=torch.tensor([[*written, *found[0].text, EOS]], device=device)
            )
            expected = plain_coreference(model, whole).item()
            assert found[0].coreference == pytest.approx(expected, abs=1e-4)


def test_a_sentence_waits_only_for_its_own_document():
    windows = toy_windows([[([4], [4])] * count for count in (3, 1, 2)])
    assert [each.tolist() for each in rounds(windows)] == [[0, 3, 4], [1, 5], [2]]


def test_sentences_that_are_only_context_are_translated_by_the_search():
    groups = [[([4, 5], []), ([6], []), ([7, 8], [])], [([9], []), ([5, 5], []), ([4], [])]]
    windows = WindowSet(text_arrays(groups, context=2), None, WindowSettings(3))
    forced, whole = (
        translate_windows(toy_model(), windows, replace(PREFIX, mode=mode), list, explain=False)
        for mode in ("prefix", "window")
    )
    assert forced == whole


def test_running_out_of_memory_loses_no_prefix(monkeypatch):
    model, windows = toy_model(), toy_windows()
    expected = translate_windows(model, windows, PREFIX, list, explain=False, batch_tokens=1)
    encode = model.encode

    def encode_one(batch):
        if len(batch.src) > 1:
            raise MemoryError
        return encode(batch)

    monkeypatch.setattr(model, "encode", encode_one)
    assert translate_windows(model, windows, PREFIX, list, explain=False) == expected


def test_a_search_goes_on_from_a_given_start_as_if_it_had_written_it():
    model, greedy = toy_model("base-sent"), DecodingSettings(beam=1, length_penalty=0)
    sources = [src for document in toy_documents() for src, _ in document if src]

    def written(starts, **options):
        windows = toy_windows([[pair] for pair in zip(sources, starts, strict=True)], size=1)
        lists = translate_windows(model, windows, greedy, list, explain=False, **options)
        return [found[0].text for found in lists]

    free = written(sources)
    starts = [ids[: min(number % 3, len(ids) - 1)] for number, ids in enumerate(free)]
    for whole, start, rest in zip(free, starts, written(starts, continues=True), strict=True):
        assert (start + rest)[: len(whole)] == whole
    assert any(starts)
