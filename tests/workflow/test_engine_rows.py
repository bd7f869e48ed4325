"""Rows that an engine writes: a server's, and those on a backbone."""

import pytest
import yaml

from anaphor import Translator, read_corpus
from anaphor.evaluation.failed_requests import read_failed
from tests.engines.mock_server import completion, serving, source_of
from tests.model.pretrained.checkpoints import LINES, write_checkpoint

UNREADABLE = ["Mr Muñoz likes Łódź.", "She likes it 🎉", "<b>The house</b> is old. It is small."]


def save(folder, sources, references, **experiment):
    for name, lines in (("a.en", sources), ("a.de", references)):
        (folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    (folder / "a.yaml").write_text(yaml.safe_dump(experiment))
    (folder / "config.yaml").write_text("{experiment: a.yaml, device: cpu}")


def test_a_second_run_asks_for_just_the_broken_replies_and_a_note_stands_until_then(
    tmp_path, command, monkeypatch
):
    sources = [f"The lamp number {number} is very old." for number in range(12)]
    references = [f"Die Lampe Nummer {number} ist sehr alt." for number in range(12)]
    faults = {0: completion("Die La", "error"), 3: completion("Die", "abort"), 6: completion(" ")}
    refusal = {9: completion(None, refusal="No.")}

    def answer(body):
        number = sources.index(source_of(body))
        return faults.pop(number, None) or refusal.get(number) or completion(references[number])

    def run():
        seen.clear()
        done = command(tmp_path, "run", "table3")
        assert done.returncode == 0, done.stderr
        table = (tmp_path / "results/a/tables/table3.md").read_text("utf-8")
        return sorted(sources.index(source_of(body)) for body in seen), table

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    output = tmp_path / "results/a/runs/a-en-de/engine.m/test.txt"
    with serving(answer) as (url, seen):
        corpora = {"a-en-de": {"test": ["a.en", "a.de"]}}
        engines = {"m": {"model": "m", "server": url}}
        save(
            tmp_path,
            sources,
            references,
            corpora=corpora,
            engines=engines,
            systems="engine.m",
            metrics="chrf",
        )
        asked, table = run()
        assert asked == [*range(12)]
        assert read_failed(output) == {0: "broken off", 3: "broken off", 6: "empty", 9: "refused"}
        assert "failed request (sentences 1, 4, 7, 10)" in table
        asked, table = run()
        assert asked == [0, 3, 6, 9] and "failed request (sentence 10)" in table
        assert output.read_text("utf-8").splitlines() == [*references[:9], "", *references[10:]]
        written = output.stat().st_mtime_ns
        assert run()[0] == [] and output.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("annotator", "trained"),
    [
        ("allennlp", []),
        pytest.param("rules", ["base-doc", "trans-coref-rr"], marks=pytest.mark.slow),
    ],
)
def test_a_row_on_a_backbone_writes_what_its_model_writes_anywhere(
    tmp_path, command, annotator, trained
):
    (tmp_path / "t5").mkdir()
    write_checkpoint("t5", tmp_path / "t5")
    rows, runs = ["pretrained", "engine.t5", *trained], "results/a/runs/a-en-de"
    splits = dict.fromkeys(("train", "valid", "test"), ("a.en", "a.de"))
    save(
        tmp_path,
        [*LINES[:2], *UNREADABLE],
        [*LINES[2:4], "Herr Muñoz mag Łódź.", "Sie mag es 🎉", "<b>Das Haus</b> ist alt."],
        corpora={"a-en-de": splits},
        systems=rows,
        backbone="t5",
        engines={"t5": {"model": "t5"}},
        annotation={"annotator": annotator},
        window={"size": 2},
        coreference={"hidden": 4},
        training={"updates": 1, "warmup": 1},
    )
    done = command(tmp_path, "run", *(f"{runs}/{row}/test.txt" for row in rows))
    assert done.returncode == 0, done.stderr
    written = {e: (tmp_path / runs / e / "test.txt").read_text("utf-8").splitlines() for e in rows}
    assert written["pretrained"] == written["engine.t5"]
    assert all("🎉" in lines[3] and "<b>" in lines[4] for lines in written.values())
    documents = read_corpus(tmp_path / "a.en", tmp_path / "a.de", src="en", tgt="de")
    for row in trained:
        translator = Translator(tmp_path / "results/a/models/a-en-de" / row.removesuffix("-rr"))
        (lines,) = translator.translate(documents, rerank=row.endswith("-rr"))
        assert [line.text for line in lines] == written[row]
