import os
from pathlib import Path

import pytest

from anaphor.core.atomic import write_text
from anaphor.planning.earlier_models import EarlierModels
from anaphor.planning.paths import Paths

PATHS = Paths("results/a")
WEIGHTS, SUBWORDS = PATHS.weights("c", "r"), PATHS.subwords("c")


@pytest.fixture(autouse=True)
def _trained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text(WEIGHTS, "weights")
    write_text(SUBWORDS, "subwords")


def start(*outputs):
    """As Snakemake does: the handler first, and then it deletes what it will make."""
    earlier = EarlierModels(PATHS)
    earlier.keep(outputs)
    for output in map(Path, outputs):
        for file in output.glob("*") if output.is_dir() else [output]:
            file.unlink(missing_ok=True)
    return earlier


def kept():
    return sorted(path.read_text() for path in Path("results/a/earlier").glob("*/*/*"))


def refuse(*_):
    raise PermissionError


@pytest.mark.parametrize("link", [os.link, refuse])
def test_a_model_outlives_a_training_that_fails_and_its_retries(monkeypatch, link):
    monkeypatch.setattr(os, "link", link)
    assert len([*start(WEIGHTS).settle()]) == 1
    assert not [*start(WEIGHTS).settle()]
    assert kept() == ["subwords", "weights"]


def test_weights_are_kept_with_their_own_subwords_when_those_are_replaced_first():
    for output in (SUBWORDS, WEIGHTS):
        earlier = start(output)
        write_text(output, "new")
        assert [*earlier.settle()]
    assert kept() == ["subwords", "weights"]


def test_a_trained_annotator_is_kept_and_an_untouched_model_is_not():
    write_text(f"{PATHS.s2e()}/head.safetensors", "head")
    start(PATHS.s2e(), PATHS.weights("c", "other"))
    assert kept() == ["head"]
