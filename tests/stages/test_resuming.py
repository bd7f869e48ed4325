import logging
import os
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings, WindowSettings
from anaphor.corpus.suites.stored import ANSWERS
from anaphor.decoding.nbest import NBEST
from anaphor.model.transformer import Transformer
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.stages import contrast as contrast_stage
from anaphor.stages import decode
from anaphor.stages.annotate import annotate_shard
from anaphor.stages.contrast import contrast_suite
from anaphor.stages.decode import cut_parts, decode_split
from anaphor.systems.networks import build_model
from anaphor.text import tokenized
from anaphor.text.subwords import Vocabulary
from tests.stages.toy_runs import toy_files, toy_recipe
from tests.toys import toy_documents

CPU = torch.device("cpu")
SETTINGS = DecodingSettings(beam=2, max_length_ratio=0.5, max_length_extra=3)
DOCUMENTS = toy_documents(count=6)
WINDOWS = sum(map(len, DOCUMENTS))


class Killed(BaseException):
    pass


class Counter:
    """Stands in for a function, counts its calls, and is killed in call number `fatal`."""

    def __init__(self, function, fatal=None):
        self.function, self.fatal, self.calls = function, fatal, 0

    def __call__(self, *arguments, **options):
        self.calls += 1
        if self.calls == self.fatal:
            raise Killed
        return self.function(*arguments, **options)


def save_weights(inputs, seed):
    torch.manual_seed(seed)
    model = build_model(toy_recipe(), Vocabulary.load(inputs["subwords"]))
    save_tensors(inputs["weights"], WEIGHTS, copy_weights(model), {})


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.setattr(decode, "_PART_WINDOWS", 4)
    files = toy_files(tmp_path, DOCUMENTS)
    files |= {name: str(tmp_path / name) for name in ("weights", "answers")}
    ANSWERS.write_lines(files["answers"], [{"candidates": 2, "correct": 0}] * (WINDOWS // 2))
    save_weights(files, 0)
    return files


def contrast(recipe, settings, inputs, output, device):
    contrast_suite(recipe, settings, inputs, {"terms": output, "counts": f"{output}.n"}, device)


@pytest.fixture(
    params=[(decode_split, decode, "translate_windows"), (contrast, contrast_stage, "score_terms")]
)
def stage(request, inputs, monkeypatch, tmp_path):
    """`stage(name)` runs the stage into that folder, and returns how many parts it computed."""
    function, module, inner = request.param
    originals = dict(vars(module))

    def run(name, fatal=None, settings=SETTINGS):
        monkeypatch.setattr(module, inner, counter := Counter(originals[inner], fatal))
        function(toy_recipe(), settings, inputs, str(tmp_path / name / "output"), CPU)
        return counter.calls

    return run


def left_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_killed_job_does_only_the_rest_and_gives_the_same_file(stage, inputs, tmp_path):
    parts = stage("unbroken")
    with pytest.raises(Killed):
        stage("broken", fatal=3)
    (tmp_path / "broken/.output.1.partial").mkdir()
    os.utime(inputs["weights"])
    assert stage("broken") == parts - 2 > 0
    assert left_in(tmp_path / "broken") == left_in(tmp_path / "unbroken")


@pytest.mark.parametrize("change", ["weights", "settings", "damage"])
def test_parts_of_other_inputs_and_damaged_ones_are_not_used(
    stage, inputs, tmp_path, caplog, change
):
    with pytest.raises(Killed):
        stage("broken", fatal=2)
    settings = replace(SETTINGS, length_penalty=0.5) if change == "settings" else SETTINGS
    if change == "weights":
        save_weights(inputs, 1)
    if change == "damage":
        next(tmp_path.glob("broken/output.parts/*/0.jsonl")).write_text("{")
    assert stage("broken", settings=settings) == stage("unbroken", settings=settings)
    assert left_in(tmp_path / "broken") == left_in(tmp_path / "unbroken")
    assert ("starting afresh" in caplog.text) == (change != "damage")


def leave_room_for(monkeypatch, rows):
    embed = Transformer.embed_source

    def cramped(model, batch):
        torch.empty(2**60 if len(batch.src) > rows else 0, dtype=torch.uint8)
        return embed(model, batch)

    monkeypatch.setattr(Transformer, "embed_source", cramped)


def test_parts_and_a_lack_of_memory_change_no_translation(inputs, tmp_path, monkeypatch, caplog):
    def translate():
        decode_split(toy_recipe(), SETTINGS, inputs, str(tmp_path / "nbest"), CPU)
        found = [
            each for line in NBEST.read_lines(tmp_path / "nbest") for each in line["candidates"]
        ]
        return [each.pop("text") for each in found], found

    in_parts = translate()
    monkeypatch.setattr(decode, "_PART_WINDOWS", WINDOWS)
    texts, scores = translate()
    leave_room_for(monkeypatch, 4)
    for other_texts, other_scores in (in_parts, translate()):
        assert other_texts == texts
        torch.testing.assert_close(other_scores, scores, atol=1e-4, rtol=0)
    assert caplog.text.count("ran out of memory") == 1


def test_decoding_can_limit_windows_more_than_training_did(inputs):
    whole, limited = (
        decode.open_run(toy_recipe(), inputs, CPU, replace(SETTINGS, max_tokens=limit))[2]
        for limit in (None, 9)
    )
    assert whole.lengths.max() > 9 >= limited.lengths.max()


def test_a_window_that_does_not_fit_alone_is_refused(stage, monkeypatch):
    leave_room_for(monkeypatch, 0)
    with pytest.raises(AnaphorError, match=r"one window of \d+ subwords does not fit"):
        stage("cramped")


def test_shortened_windows_are_counted_once(inputs, tmp_path, caplog):
    recipe = replace(toy_recipe(), window=WindowSettings(3, max_tokens=9))
    decode_split(recipe, SETTINGS, inputs, str(tmp_path / "nbest"), CPU)
    assert caplog.text.count("windows lost") == caplog.text.count(f"of {WINDOWS} windows lost") == 1


@given(st.lists(st.integers(1, 12), max_size=8), st.integers(1, 5))
def test_parts_end_with_documents_unless_those_are_long(lengths, least):
    documents = np.arange(len(lengths)).repeat(np.array(lengths, int))
    parts = list(cut_parts(documents, least))
    assert [window for part in parts for window in part] == [*range(len(documents))]
    for part in parts[:-1]:
        assert least <= len(part) <= 2 * least
        assert documents[part[-1]] != documents[part[-1] + 1] or len(part) == 2 * least


@pytest.mark.parametrize(("identity", "calls"), [({"model": 1}, 2), ({"model": 2}, 4)])
def test_annotation_resumes_for_the_same_annotator(tmp_path, monkeypatch, caplog, identity, calls):
    caplog.set_level(logging.INFO, "anaphor")
    monkeypatch.setattr(tokenized, "_CHUNK_SENTENCES", 2)
    tokens = str(tmp_path / "tokens")
    sentences = [["It ran", [0, 2, 3, 6]], ["It fell", [0, 2, 3, 7]]]
    records = [{"id": str(n), "context": 0, "sentences": sentences} for n in range(4)]
    tokenized.TOKENS.write_lines(tokens, records)

    def annotate(name, identity, fatal=None):
        annotator = Counter(lambda passages: [[[(0, 1), (int(p.id), 4)]] for p in passages], fatal)
        annotator.annotate, output = annotator, str(tmp_path / name / "clusters")
        annotate_shard(annotator, tokens, 0, 1, WindowSettings(2), "window", output, identity)
        return annotator.calls

    with pytest.raises(Killed):
        annotate("broken", {"model": 1}, fatal=3)
    assert (annotate("broken", identity), annotate("unbroken", identity)) == (calls, 4)
    assert left_in(tmp_path / "broken") == left_in(tmp_path / "unbroken")
    assert ("resuming with 2 finished" in caplog.text) == (calls == 2)
