"""Annotators that need files, and corpora that need fetching, through the real rules."""

import gzip
import hashlib
import json
import random
import shutil

import pytest
import yaml

from anaphor import Translator
from anaphor.corpus.stored import scored_sentences
from anaphor.data.arrays import read_arrays

SOURCE = b"Ann met Carl .\nthen she saw him .\n"
SIDES = {"files": ["text.en", "text.de"]}


@pytest.fixture
def run(tmp_path, command):
    (tmp_path / "text.en").write_bytes(SOURCE)
    (tmp_path / "text.de").write_text("Ann traf Carl .\ndann sah sie ihn .\n")

    def build(target, sides=SIDES, more=(), **settings):
        corpora = {"x-en-de": {"train": sides, "valid": sides, "test": sides, **dict(more)}}
        (tmp_path / "x.yaml").write_text(yaml.safe_dump({"corpora": corpora, **settings}))
        done = command(tmp_path, "run", target, "--experiment", "x.yaml")
        assert done.returncode == 0, done.stderr
        return tmp_path / target

    return build


def test_a_mirrored_download_and_the_users_clusters_reach_the_arrays(run, tmp_path):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/far.en.gz").write_bytes(gzip.compress(SOURCE))
    (tmp_path / "config.yaml").write_text("mirror: mirror")
    checksum = hashlib.sha256(SOURCE).hexdigest()
    download = {"url": "http://127.0.0.1/", "name": "far.en", "sha256": checksum}
    clusters = {"id": "any", "tokens": SOURCE.decode().split(), "clusters": [[[0, 1], [5, 6]]]}
    (tmp_path / "clusters.jsonl").write_text(json.dumps(clusters))

    mentions = run(
        "results/x/data/x-en-de/train/back3-ahead0/mentions",
        {"files": [download, "text.de"]},
        annotation={"annotator": "file", "path": "clusters.jsonl", "scope": "document"},
        subwords={"merges": 0},
    )
    # With no merges a subword is a byte: " Ann" one sentence back, and " she" after " then".
    assert read_arrays(mentions)["spans"].tolist() == [[1, 0, 4, 0], [0, 5, 9, 0]]


def test_an_external_test_set_loses_what_the_training_set_has(tmp_path, run):
    (tmp_path / "other.en").write_text("Hi . _eos Then she saw him.\nHi . _eos It is new .\n")
    (tmp_path / "other.de").write_text(
        "Hallo . _eos Dann sah sie ihn.\nHallo . _eos Es ist neu .\n"
    )
    external = {"format": "groups", "files": ["other.en", "other.de"]}
    kept = run("results/x/data/x-en-de/external/documents.jsonl", more={"external": external})
    assert scored_sentences(kept) == (["It is new ."], ["Es ist neu ."])


@pytest.mark.slow
def test_a_rule_trains_s2e_and_the_model_folder_carries_it(run, tmp_path):
    from tests.annotators.s2e.toys import save_tiny_encoder, story, transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    settings = save_tiny_encoder(tmp_path / "encoder", transformers.BertConfig(**sizes))
    chance = random.Random(0)
    (tmp_path / "conll").mkdir()
    for name, count in {"many": 300, "few": 10}.items():
        (tmp_path / f"conll/{name}.conll").write_text("".join(story(chance) for _ in range(count)))
    (tmp_path / "splits.md").write_text("## train\n* many\n## dev\n* few\n")

    folder = run(
        "results/x/models/x-en-de/trans-c-embedding",
        annotation={"annotator": "s2e"},
        s2e={
            "train": ["conll"],
            "valid": ["conll"],
            "splits": "splits.md",
            "settings": vars(settings),
        },
        model={"encoder_layers": 1, "decoder_layers": 1, "width": 8, "feed_forward": 8},
        training={"updates": 1},
    )
    assert read_arrays(tmp_path / "results/x/data/x-en-de/train/back3-ahead0/mentions")[
        "clusters"
    ].tolist() == [
        0,
        2,
    ]
    moved = shutil.move(folder, tmp_path / "moved")
    shutil.rmtree(tmp_path / "results")
    assert len(Translator(moved).translate([SOURCE.decode().splitlines()])[0]) == 2
