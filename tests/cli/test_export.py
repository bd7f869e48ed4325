import shutil

import pytest

from anaphor import AnaphorError, Translator
from anaphor.engines.ctranslate2.folder import export_folder
from tests.cli.test_translate import DOCUMENTS, MODEL, STORED, changed_model, one_tokenizer  # noqa: F401

pytest.importorskip("ctranslate2")

EXPORTED = STORED / "set3/export"


def translated(folder, documents=DOCUMENTS, **options):
    found = Translator(folder, device="cpu").translate(documents, **options)
    flat = [each for document in found for each in document]
    return [each.text for each in flat], [each.score for each in flat]


def test_an_export_translates_as_its_model_does(anaphor, tmp_path, caplog):
    assert anaphor("export", tmp_path / "export", "--model", MODEL).code == 0
    assert "cannot rerank" in caplog.text
    texts, scores = translated(MODEL, beam=1)
    # CTranslate2 shares out the probability of forbidden tokens among the others.
    assert translated(tmp_path / "export", beam=1) == (texts, pytest.approx(scores, abs=5e-3))


@pytest.mark.parametrize(
    ("window", "ratio"), [({"size": 1}, 0.5), ({"size": 4}, 2), ({"size": 4, "ahead": 1}, 0.5)]
)
def test_greedy_output_keeps_to_the_separator_constraint_as_ours_does(tmp_path, window, ratio):
    """The model has only seen windows of two, so left to itself it loses count."""

    def change(card):
        card["recipe"]["window"] |= window
        card["decoding"] |= {"beam": 1, "max_length_ratio": ratio, "max_length_extra": 1}

    export_folder(changed_model(tmp_path / "model", change), tmp_path / "export", "float32")
    documents = [*DOCUMENTS, ["", "Hi."]]
    texts, _ = translated(tmp_path / "model", documents)
    assert translated(tmp_path / "export", documents)[0] == texts


def test_batches_change_nothing():
    texts, scores = translated(EXPORTED, beam=3)
    assert translated(EXPORTED, beam=3, batch_tokens=1) == (texts, pytest.approx(scores, abs=1e-4))


def test_a_stored_int8_export_translates_as_it_did():
    assert translated(EXPORTED, DOCUMENTS[:1], beam=1)[0] == translated(MODEL, DOCUMENTS[:1])[0]


@pytest.mark.parametrize("option", [{"rerank": True}, {"rescore": True}, {"mode": "prefix"}])
def test_an_export_says_what_it_cannot_do(option):
    with pytest.raises(AnaphorError, match="an export cannot"):
        translated(EXPORTED, **option)


def test_a_damaged_export_is_refused(tmp_path):
    weights = shutil.copytree(EXPORTED, tmp_path / "export") / "model.bin"
    weights.write_bytes(weights.read_bytes()[:-500])
    with pytest.raises(AnaphorError, match="Export the model again"):
        Translator(weights.parent)


def test_export_overwrites_nothing_and_leaves_nothing_when_it_refuses(anaphor, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "already exists" in anaphor("export", tmp_path, "--model", MODEL).err
    assert "this is an export" in anaphor("export", tmp_path / "new", "--model", EXPORTED).err
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]
