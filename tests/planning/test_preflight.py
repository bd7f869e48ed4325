import re
import sys
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from anaphor.core.errors import AnaphorError
from anaphor.experiment.machine import workflow_folder
from anaphor.planning.preflight import gpu_hours, preflight, trained_runs
from anaphor.planning.resources import Needs
from anaphor.planning.targets import target_files
from anaphor.planning.tools import environment
from anaphor.report.targets import load_plan
from anaphor.stages.fetch import fetch_tool


@pytest.fixture(autouse=True)
def empty_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANAPHOR_MIRROR", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))


def check(experiment, **config):
    plan = load_plan({"experiment": experiment, "device": "cpu", **config})
    return preflight(plan, target_files(plan, "reproduce-all"), uses_conda=False)


def test_the_demo_lacks_at_most_the_word_aligner(monkeypatch):
    monkeypatch.setitem(sys.modules, "eflomal", None)
    assert "Missing environments:\n  envs/eflomal.yaml\nThe" in check("demo")
    monkeypatch.setitem(sys.modules, "eflomal", re)  # any module will do
    assert check("demo").count(": none") == 3


def test_the_paper_lacks_data_models_and_environments_until_they_are_there(tmp_path):
    talks, mbart = "ted-multi/ted_multi-test.parquet", "facebook/mbart-large-50"
    before = check("paper")
    for name in (talks, mbart, "voita-2018/test.en", "spanbert", "envs/comet.yaml"):
        assert name in before
    for path in (f"mirror/{talks}", "hub/models--facebook--mbart-large-50/snapshots/1/config.json"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).touch()
    (tmp_path / "hub/models--facebook--mbart-large-50/refs").mkdir()
    (tmp_path / "hub/models--facebook--mbart-large-50/refs/main").write_text("1")
    after = check("paper", mirror="mirror")
    assert talks not in after and mbart not in after and "spanbert" in after


def test_the_files_that_an_annotator_is_trained_on_count_as_data(tmp_path):
    ontogum = "ontogum/conll/GUM_academic_art.conll"
    text = (workflow_folder() / "experiments/chat-seeds.yaml").read_text("utf-8")
    (tmp_path / "s2e.yaml").write_text(text.replace("annotator: rules", "annotator: s2e"), "utf-8")
    assert ontogum in check("s2e.yaml") and ontogum not in check("chat-seeds")


def test_the_estimate_is_the_papers_own_time_for_its_own_setting():
    plan = load_plan({"experiment": "paper"})
    hours = gpu_hours(plan, plan.runs.named("ted-en-de", "base-doc"))
    assert hours == pytest.approx(40 * 407 / 3600, rel=0.05)
    half = gpu_hours(plan, plan.runs.named("ted-en-de", "base-doc", {"sample": 0.5}))
    assert half == pytest.approx(hours / 2)


def test_a_model_that_many_results_use_is_counted_once_with_those_before_it():
    plan = load_plan({})
    names = ["han-both", "han-both+decoding.offsets=none", "trans-coref-rr", "trans-coref"]
    files = [plan.counts(plan.runs.named("demo-en-de", name), "bleu") for name in names]
    trained = [run.name for run in trained_runs(plan, [*files, plan.paths.subwords("demo-en-de")])]
    assert trained == ["han-both", "base-sent", "warm-start", "trans-coref"]


def test_a_model_that_is_trained_again_is_counted(tmp_path):
    plan = load_plan({})
    weights = plan.paths.weights("demo-en-de", "warm-start")
    (tmp_path / weights).parent.mkdir(parents=True)
    (tmp_path / weights).touch()
    assert "To train: 0 model" in preflight(plan, [weights], uses_conda=False)
    assert "To train: 1 model" in preflight(plan, [weights], uses_conda=False, stale=[weights])


def test_jobs_ask_for_gpus_only_where_they_run_a_model():
    def gpus(experiment, corpus, run="base-doc", **config):
        needs = Needs(load_plan({"experiment": experiment, **config}), cores=8)
        job = SimpleNamespace(corpus=corpus, run=run)
        annotation, training = (each["gpu"](job) for each in (needs.annotation, needs.training))
        return needs.small["gpu"], annotation, needs.inference["gpu"], training

    assert gpus("paper", "ted-en-de", device="cuda", gpus=4) == (0, 1, 1, 4)
    assert gpus("demo", "demo-en-de", "base-doc+engine=fairseq", device="cuda", gpus=4)[-1] == 1
    on_two = Needs(load_plan({"device": "cuda", "gpus": 4, "nodes": 2}), cores=8).training
    assert (on_two["nodes"], on_two["gres"], on_two["gpu"]) == (2, "gpu:4", 0)
    assert gpus("demo", "demo-en-de", device="cuda") == (0, 0, 1, 1)
    assert gpus("paper", "ted-en-de", device="cpu", gpus=4) == (0, 0, 0, 0)


def test_one_setting_sends_every_job_with_a_gpu_to_its_partition():
    def places(experiment, corpus, metric, **config):
        needs = Needs(load_plan({"experiment": experiment, "device": "cuda", **config}), cores=8)
        job = SimpleNamespace(corpus=corpus, run="base-doc", metric=metric)
        kinds = ("small", "corpus", "annotation", "preparation", "inference", "training")
        unstated = lambda _: "default"  # noqa: E731
        return [getattr(needs, kind).get("slurm_partition", unstated)(job) for kind in kinds]

    paper, both = ("paper", "ted-en-de", "comet"), {"gpu_partition": "g", "cpu_partition": "c"}
    assert places(*paper, gpu_partition="g") == ["default", "default", *"gggg"]
    assert places(*paper, **both, gpus=2, nodes=2) == [*"ccgggg"]
    assert places("demo", "demo-en-de", "bleu", **both) == [*"ccccgg"]
    assert places(*paper, **both, device="cpu") == [*"cccccc"]
    assert places(*paper) == ["default"] * 6


def test_every_rule_says_what_it_does():
    files = [workflow_folder() / "Snakefile", *workflow_folder().glob("rules/*.smk")]
    openings = re.findall(r"^rule (\w+):\n *(...)", "".join(map(Path.read_text, files)), re.M)
    assert len(openings) > 30 and not [name for name, start in openings if start != '"""']


def test_every_rule_with_a_script_checks_its_receipt_and_declares_what_a_cluster_needs():
    text = "".join(path.read_text() for path in workflow_folder().glob("rules/*.smk"))
    rules = [rule for rule in re.split(r"^(?:use )?rule ", text, flags=re.M) if "script:" in rule]
    assert len(rules) > 20
    for rule, directive in product(rules, ["log", "benchmark", "conda", "threads", "resources"]):
        assert f"    {directive}:" in rule, rule.partition(":")[0]
        assert f'stale=receipts.check("{rule.partition(":")[0]}")' in rule


@pytest.mark.parametrize("metric", ["comet", "bartscore", "crc"])
def test_fetch_marks_no_model_that_it_could_not_load(metric, tmp_path):
    with pytest.raises(AnaphorError):
        fetch_tool("metric", metric, str(tmp_path), "en", "mark.json")
    assert not (tmp_path / "mark.json").exists()


def pins(path):
    listed = yaml.safe_load(path.read_text())["dependencies"]
    return {pin for each in listed for pin in (each["pip"] if isinstance(each, dict) else [each])}


@pytest.mark.parametrize("name", ["core", "comet", "fairseq", "allennlp"])
def test_an_environment_is_pinned_and_its_two_forms_differ_in_torch_and_numpy_alone(name):
    cpu, cuda = (environment(load_plan({"device": device}), name) for device in ("cpu", "cuda"))
    cpu, cuda = (pins(workflow_folder() / path) for path in (cpu, cuda))
    assert all("=" in pin for pin in (cpu | cuda) - {"pip"})
    assert cpu != cuda and all("torch" in pin or "numpy" in pin for pin in cpu ^ cuda)
    # Apple silicon has no MKL build, and PyPI's CUDA 13 needs a driver that many clusters lack.
    assert any(re.fullmatch(r"pytorch=[\d.]+=cpu\*", pin) for pin in cpu)
    assert any(re.fullmatch(r"pytorch=[\d.]+=cuda1[12]\d\*", pin) for pin in cuda)


@pytest.mark.parametrize("name", ["core", "eflomal"])
def test_a_conda_environment_of_our_own_code_has_the_locked_versions(name):
    locked, folder = (
        (workflow_folder() / "requirements.lock").read_text(),
        workflow_folder() / "envs",
    )
    text = "".join(path.read_text() for path in folder.glob(f"{name}.*"))
    assert {*re.findall(r"\S+==\S+", text)} <= {*locked.splitlines()}
