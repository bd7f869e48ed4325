import pytest

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import BackboneSettings
from anaphor.planning.preflight import trained_runs
from anaphor.planning.targets import EVERYTHING, target_files
from anaphor.report.targets import load_plan

CORPUS = "toy-en-de"
CORPORA = """corpora:
  toy-en-de:
    train: &files {files: [a.en, a.de]}
    valid: *files
    test: *files
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").mkdir()

    def plan(text):
        (tmp_path / "own/x.yaml").write_text(CORPORA + text)
        return load_plan({"experiment": "own/x.yaml"})

    return plan


def test_a_name_alone_is_tuned_whole_and_a_run_can_change_that(load):
    plan = load("backbone: some/model\nwarm_start: {}")
    assert plan.runs.recipe(plan.runs.named(CORPUS, "base-doc")).backbone == BackboneSettings(
        "some/model"
    )
    run = plan.runs.named(CORPUS, "base-doc+backbone.tuning=lora+backbone.rank=4")
    assert plan.runs.recipe(plan.runs.start(run)).backbone == BackboneSettings(
        "some/model", "lora", 4
    )
    assert plan.runs.named(CORPUS, "base-doc+backbone.rank=4+model.width=64").name == "base-doc"


def test_the_zero_shot_model_depends_on_no_training(load):
    plan = load("backbone: {name: some/model, tuning: lora}\nwarm_start: {}")
    run = plan.runs.named(CORPUS, "pretrained+seed=2+training.updates=5+backbone.tuning=full")
    assert (run.name, plan.runs.start(run), plan.runs.recipe(run).window.size) == (
        "pretrained",
        None,
        1,
    )
    assert load("").why_no.run(CORPUS, "pretrained") == "the experiment names no backbone"


def test_a_folder_is_found_beside_the_experiment(load, tmp_path):
    assert load("backbone: mine").files.backbone(CORPUS) == "mine"
    (tmp_path / "own/mine").mkdir()
    assert load("backbone: mine").files.backbone(CORPUS) == "own/mine"


def test_no_target_needs_a_system_that_a_backbone_cannot_carry(load):
    plan = load("backbone: some/model")
    runs = trained_runs(plan, target_files(plan, EVERYTHING))
    assert runs and [run.name for run in runs if not run.entry.on_backbone] == []
    assert "cannot be built on" in plan.why_no.run(CORPUS, "g-transformer")
    assert plan.why_no.run(CORPUS, "han-next") is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("backbone: {name: a, tuning: lore}", "x.yaml:6: backbone.tuning"),
        ("backbone: {name: a, rank: 0}", "rank is 0"),
        ("backbone: ''", "the name is empty"),
        ("backbone: a\nengine: fairseq", "fairseq engine does not have `backbone`"),
        ("backbone: a\nsubwords: {casing: lowercase}", "has its own subwords"),
        ("backbone: a\nsystems: [base-doc+backbone.name=b]", "a run cannot change"),
        ("systems: [base-doc+backbone.tuning=lora]", "no backbone to tune"),
    ],
)
def test_bad_settings_are_refused(load, text, message):
    with pytest.raises(AnaphorError, match=message):
        load(text)


def test_a_converted_backbone_is_not_taken_for_a_fairseq_checkpoint(tmp_path, command):
    (tmp_path / "x.yaml").write_text(CORPORA + "backbone: mine\nsystems: [base-sent]")
    for name in ("a.en", "a.de", f"results/x/data/{CORPUS}/imported.safetensors"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("A line.\n")
    (tmp_path / "mine").mkdir()
    done = command(tmp_path, "run", "table3", "--experiment", "x.yaml", "--", "--dry-run")
    assert done.returncode == 0, done.stderr
    assert "import_checkpoint" not in done.stdout + done.stderr
