import re

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.experiment.machine import workflow_folder
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Experiment
from anaphor.report.results import Score
from anaphor.report.scores import why_missing
from anaphor.report.targets import load_plan

CORPUS = """corpora:
  toy-en-de:
    train: &files {files: [a.en, a.de]}
    valid: *files
    test: *files
"""


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **config):
        (tmp_path / "x.yaml").write_text(text)
        return load_plan({"experiment": "x.yaml", **config})

    return load


@pytest.mark.parametrize(
    "path", sorted(workflow_folder().glob("experiments/*")), ids=lambda p: p.stem
)
def test_every_shipped_experiment_is_valid(path):
    loaded = load_plan({"experiment": path.stem})
    assert all(
        loaded.runs.row(run) for corpus in loaded.main_corpora for run in loaded.runs.listed(corpus)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CORPUS + "trainig: {}", "x.yaml:6: trainig: unknown key. Did you mean 'training'?"),
        (
            CORPUS + "model:\n  heads: 2\n  widht: 8",
            "x.yaml:8: model.widht: unknown key. Did you mean 'width'?",
        ),
        (CORPUS + "warm_start: {updats: 1}", "Did you mean 'updates'?"),
        (CORPUS + "    settings: {window: {sise: 2}}", "Did you mean 'size'?"),
        (
            CORPUS.replace("a.en", "{url: 'https://example.org/a', nmae: a}"),
            "x.yaml:3: corpora.toy-en-de.train.files.0.nmae: unknown key. Did you mean 'name'?",
        ),
        (CORPUS + "model: {width: wide}", "x.yaml:6: model.width: 'wide' is not allowed here"),
        (CORPUS + "model: {dropout: 1.5}", "x.yaml:6: model: dropout is 1.5"),
        (CORPUS + "model: {width: 30}", "does not suit 8 heads"),
        (CORPUS + "training: {learning_rate: .nan}", "finite"),
        (CORPUS + "window: {stride: 5}", "would skip sentences"),
        (CORPUS + "model: {tie_embeddings: all}\nsubwords: {joint: false}", "cannot share"),
        (
            CORPUS + "systems:\n- base-sent\n- base-dok",
            "x.yaml:8: systems.1: unknown system 'base-dok'. Did you mean 'base-doc'?",
        ),
        (CORPUS + "systems: [base-doc+subwords.merges=2]", "cannot change 'subwords.merges=2'"),
        (CORPUS + "systems: [han-next+decoding.offsets=-1]", "cannot decode with [-1]"),
        (CORPUS + "window: {ahead: 4}", "no room for 4 sentences ahead"),
        (CORPUS + "han: {offsets: [0, 1]}", "or the sentence itself"),
        (CORPUS + "targets: {tabel6: {}}", "x.yaml:6: targets.tabel6: unknown target"),
        (CORPUS + "targets: {table3: {values: [1]}}", "it sweeps no setting"),
        (CORPUS + "targets: {table9: {values: [10]}}", "prune is 10"),
        (CORPUS + "targets: {figure4: {values: [2.5]}}", "'2.5' is not allowed"),
        (CORPUS + "metric_models: {comit: a}", "Did you mean 'comet'?"),
        (CORPUS + "    suites: {My suite: {files: [a]}}", "cannot name a suite"),
        (CORPUS + "systems: [trans-coref+coreference.alfa=2]", "Did you mean 'alpha'?"),
        (CORPUS + "systems: ['os:path']", "'os:path' is no system"),
        *(
            (CORPUS + f"engine: fairseq\n{text}", f"fairseq engine does not have `{feature}`")
            for feature, text in {
                "training.context_discount": "training: {context_discount: 0.1}",
                "training.coword_dropout": "training: {coword_dropout: 0.1}",
                "window.sentence_aware": "window: {sentence_aware: true}",
                "aligned.translator": "aligned: {translator: base-doc}",
                "decoding.mode: prefix": "decoding: {mode: prefix}",
                "trans-coref-beam": "systems: [trans-coref-beam]",
            }.items()
        ),
        (CORPUS + "tables: {mine: {rows: [base-doc]}}", "6: tables.mine: 'mine' cannot name"),
        (CORPUS + "tables: {table-context: {rows: [base-doc]}}", "anaphor has one of this name"),
        (CORPUS + "tables: {table-a: {rows: [base-dok]}}", "Did you mean 'base-doc'?"),
        (CORPUS + "tables: {table-a: {rows: [base-doc], baseline: codonmt}}", "named 'codonmt'"),
        (CORPUS + "tables: {table-a: {rows: [base-doc], metrcs: []}}", "Did you mean 'metrics'?"),
        (CORPUS + "tables: {table-a: 'os:path'}", "'os:path' is no target"),
        (CORPUS + "systems: [base-doc+model=3]", "a run cannot change 'model=3'"),
        (CORPUS + "seed: 2020-13-45", "not valid YAML"),
        (CORPUS + "tokenizers: {ge: spacy}", "x.yaml:6: tokenizers.ge: no corpus has it"),
        (CORPUS + "engines:\n  a: t5\n  b: {model: t5, beam: 0}", "x.yaml:8: engines.b: beam is 0"),
        (CORPUS + "engines: {a: {model: t5, bean: 1}}", "Did you mean 'beam'?"),
        (CORPUS + "metrics: [blue]", "Did you mean 'bleu'?"),
        (CORPUS + "tokenizers: {de: spicy}", "Did you mean 'spacy'?"),
        (CORPUS + "main_corpora: [toy-en-fr]", "unknown corpus 'toy-en-fr'"),
        (
            CORPUS + "annotation: {annotator: file, path: c.jsonl}",
            "Set annotation.scope to document",
        ),
        (CORPUS + "heat_maps: {passage: [No marks.]}", "fewer than two mentions"),
        (
            CORPUS + "seed: 1\nseed: 2",
            'x.yaml:7: this is not valid YAML: found duplicate key "seed"',
        ),
        (CORPUS + "model:\n\twidth: 8", "x.yaml:7: this is not valid YAML"),
        (CORPUS.replace("en-de", "de-en"), "reads English only"),
        (CORPUS.replace("toy-en-de", "toy"), "two language codes"),
        (CORPUS.replace("    test: *files\n", ""), "Give all of train, valid and test"),
        ("", "the key 'corpora' is missing"),
    ],
    ids=lambda value: "" if "\n" in value else value[-30:],
)
def test_a_fault_is_refused_with_its_place_and_cure(plan, text, message):
    with pytest.raises(AnaphorError, match=re.escape(message)):
        plan(text)


def test_the_machines_settings_are_checked_too(plan, tmp_path):
    with pytest.raises(AnaphorError, match="Did you mean 'demo'"):
        load_plan({"experiment": "dmeo"})
    (tmp_path / "config.yaml").write_text("device: cpu\nthread: 2\n")
    with pytest.raises(AnaphorError, match=r"config\.yaml:2: .* Did you mean 'threads'"):
        plan(CORPUS)


def test_a_corpus_and_then_a_run_override_single_keys(plan):
    loaded = plan(CORPUS + "    settings: {coreference: {alpha: 2}}\ncoreference: {hidden: 7}")
    plain, changed = (
        loaded.runs.recipe(Run.parse("toy-en-de", name))
        for name in ("trans-coref", "trans-coref-rr+seed=3+coreference.alpha=0.5")
    )
    assert (plain.seed, plain.coreference.alpha, plain.coreference.hidden) == (1, 2, 7)
    assert (changed.seed, changed.coreference.alpha, changed.coreference.hidden) == (3, 0.5, 7)


def test_a_runs_name_says_what_it_is_and_what_it_shares():
    run = Run.parse("toy-en-de", "trans-coref-rr+seed=3+coreference.alpha=2")
    assert run.name == "trans-coref-rr+coreference.alpha=2+seed=3"
    assert run.trained.name == "trans-coref+coreference.alpha=2+seed=3"
    wider = run.changed({"decoding.beam": 20.0})
    assert wider.trained == run.trained
    assert wider.decoded.name == "trans-coref+coreference.alpha=2+decoding.beam=20+seed=3"


@pytest.mark.parametrize(
    ("warm", "name", "starts"),
    [
        (False, "base-doc", []),
        (False, "codonmt+window.size=2", ["base-sent"]),
        (True, "codonmt", ["warm-start"]),
        (True, "trans-coref-rr+coreference.alpha=2+seed=3", ["warm-start+seed=3"]),
        (True, "base-doc+sample=100+window.ahead=4+window.size=5", ["warm-start+sample=100"]),
        (True, "han-next+training.updates=9", ["base-sent+training.updates=9", "warm-start"]),
        (False, "base-sent-continued+second_stage.updates=9", ["base-sent"]),
    ],
)
def test_a_run_starts_from_the_model_that_shares_what_it_reads(plan, warm, name, starts):
    loaded, found = plan(CORPUS + "warm_start: {}" * warm), []
    run = loaded.runs.named("toy-en-de", name)
    assert run.name == name
    while run := loaded.runs.start(run):
        found.append(run.name)
    assert found == starts


def test_a_sweep_shares_the_point_that_is_the_experiments_own(plan):
    loaded = plan(CORPUS + "window: {stride: 4}")
    for system, changes in [
        ("trans-coref", {"coreference.alpha": 4.0, "annotation.prune": 0, "window.size": 4}),
        ("base-doc", {"sample": 1.0}),
        ("base-sent", {"window.size": 2, "annotation.prune": 0.5, "decoding.offsets": ()}),
        ("han-both", {"decoding.offsets": (2, 1, -1, -2), "window.size": 2}),
    ]:
        assert loaded.runs.named("toy-en-de", system, changes).name == system
    assert (
        loaded.runs.recipe(
            loaded.runs.named("toy-en-de", "base-doc", {"window.size": 2})
        ).window.stride
        == 2
    )


def test_runs_that_would_train_the_same_model_are_one(plan):
    loaded = plan(
        CORPUS + "systems: [base-doc, base-doc+seed=1, base-doc+coreference.alpha=2+seed=2]"
    )
    assert [run.name for run in loaded.runs.listed("toy-en-de")] == ["base-doc", "base-doc+seed=2"]


def test_a_number_has_one_spelling():
    changes = ["training.learning_rate=1e-4+seed=2.0", "seed=2+training.learning_rate=.0001"]
    assert len({Run.parse("toy-en-de", f"base-doc+{each}") for each in changes}) == 1


def test_a_target_that_is_moved_to_another_corpus_is_not_as_published():
    narrowed = load_plan({"experiment": "paper", "corpora": "ted-en-de"})
    published = [narrowed.for_target(f"table{n}").experiment.as_published for n in (3, 6, 9)]
    assert published == [True, False, True]


@pytest.mark.parametrize(("line", "has_future"), [("One . _eos Two .", False), ("One .", True)])
def test_ready_made_groups_have_no_future(plan, tmp_path, line, has_future):
    for side in ("en", "de"):
        (tmp_path / f"a.{side}").write_text(f"{line}\n" * 5)
    loaded = plan(CORPUS)
    for system, computed in {"han-next": has_future, "han-prev": True}.items():
        score = Score("", "", loaded.runs.named("toy-en-de", system))
        assert (why_missing(loaded, score) is None) == computed


def test_the_manual_explains_every_key():
    schema = Experiment.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    manual = "".join(page.read_text() for page in workflow_folder().glob("docs/*.md"))
    assert {key for key in keys if not re.search(rf"[`.]{key}[`:]", manual)} == set()
