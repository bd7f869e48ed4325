"""The engine against the native one. ANAPHOR_FAIRSEQ_PYTHON names fairseq's interpreter."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

import psutil
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings, TrainingSettings, WindowSettings
from anaphor.core.symbols import EOS, SEPARATOR
from anaphor.data.batch import Batch
from anaphor.decoding.inference import translate_windows
from anaphor.engines.fairseq.exchange import export_model, import_checkpoint
from anaphor.fairseq_plugin.dictionaries import as_dictionary, read_dictionary
from anaphor.model.weights import WEIGHTS, load_tensors
from anaphor.stages.decode import open_run
from anaphor.stages.train import train_run
from anaphor.systems.networks import load_model
from anaphor.training.history import METRICS_LOG
from tests.fairseq_plugin import toy_runs
from tests.fairseq_plugin.toy_runs import SRC, TGT, recipe, sentence, write_run, write_split
from tests.toys import toy_documents

CPU = torch.device("cpu")
SHORT = TrainingSettings(
    updates=12,
    batch_tokens=60,
    accumulate=2,
    learning_rate=3e-3,
    warmup=4,
    schedule="linear",
    weight_decay=0.1,
    clip_norm=1,
    validate_every=3,
    precision="fp32",
)


class Fairseq:
    def __init__(self, python):
        self.python = Path(python)
        self.environment = os.environ | {
            "PYTHONPATH": str(Path(__file__).parents[2] / "src"),
            "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",
        }

    def start(self, *arguments):
        command = [self.python, Path(__file__).with_name("fairseq_check.py"), *arguments]
        return subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)

    def call(self, *arguments):
        process = self.start(*arguments)
        printed = process.communicate()[0]
        assert process.returncode == 0
        return json.loads(printed.splitlines()[-1])

    def run(self, program, options, folder):
        command = [self.python.with_name(program), *options.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


@pytest.fixture
def fairseq():
    if not (python := os.environ.get("ANAPHOR_FAIRSEQ_PYTHON")):
        pytest.skip("set ANAPHOR_FAIRSEQ_PYTHON to the Python of envs/fairseq.yaml")
    return Fairseq(python)


class Training:
    """One run's files. Its validation set is unlike its training set."""

    def __init__(self, folder, recipe):
        self.folder, self.recipe, self.case = folder, recipe, folder / "case.json"
        files = write_run(folder, recipe)
        self.inputs = {"subwords": files["subwords"], "start": files["weights"]}
        for seed, split in enumerate(("train", "valid")):
            arrays = write_split(folder / split, recipe.window, toy_documents(seed, count=10))
            self.inputs |= {f"{split}_{name}": path for name, path in arrays.items()}
        self.output = folder / "run" / "weights.safetensors"
        case = {"recipe": asdict(recipe) | {"engine": "fairseq"}, "inputs": self.inputs}
        self.case.write_text(json.dumps(case | {"output": str(self.output)}))

    def natively(self):
        train_run(self.recipe, self.inputs, self.output, CPU)
        return self.results()

    def results(self):
        history = METRICS_LOG.read_lines(self.output.with_name("metrics.jsonl"))
        history = [record | {"seconds": 0} for record in history]
        return load_tensors(self.output, WEIGHTS)[0], history

    @property
    def log(self):
        return Path(f"{self.case}.log").read_text()


def saved_updates(folder):
    return [int(path.stem.split("_")[-1]) for path in folder.glob("checkpoint_*_*.pt")]


def test_outside_its_environment_it_says_where_to_run(tmp_path):
    run = Training(tmp_path, replace(recipe(training=SHORT), engine="fairseq"))
    with pytest.raises(AnaphorError, match=r"envs/fairseq\.yaml"):
        run.natively()


@pytest.mark.slow
def test_the_engines_give_the_same_probabilities_and_translations(fairseq, tmp_path):
    shapes = product(("pre", "post"), ("all", "decoder", "none"))
    cases = [(recipe(norm=norm, tie_embeddings=tying), 4) for norm, tying in shapes]
    cases += [(recipe(window=WindowSettings(3, ahead=1)), 3), (recipe(), 1)]
    cases += [(recipe("base-sent", WindowSettings(1)), 5)]
    documents = [*toy_documents(), [([], []), ([4], [4]), ([], [])]]
    orders = []
    for number, (each, beam) in enumerate(cases):
        folder = tmp_path / str(number)
        inputs = write_run(folder, each, joint=each.model.tie_embeddings == "all")
        inputs |= write_split(folder, each.window, documents)
        decoding = {
            "beam": beam,
            "max_length_ratio": 1,
            "max_length_extra": 2,
            "early_stopping": True,
        }
        orders.append({"recipe": asdict(each), "inputs": inputs, "decoding": decoding})
    (tmp_path / "cases.json").write_text(json.dumps(orders))

    results = fairseq.call("translate", tmp_path / "cases.json")
    for (each, _), order, result in zip(cases, orders, results, strict=True):
        assert max(result["gaps"].values()) < 1e-4
        _, model, windows = open_run(each, order["inputs"], CPU)
        settings = DecodingSettings(**order["decoding"])
        # Without `explain`, as only our search varies its lists. The gaps cover the head.
        lists = translate_windows(model, windows, settings, str, explain=False)
        for ours, theirs in zip(lists, result["lists"], strict=True):
            found = [each | {"coreference": None} for each in theirs]
            assert found == [pytest.approx(asdict(candidate), abs=1e-4) for candidate in ours]


@pytest.mark.slow
def test_the_engines_agree_on_500_real_sentences(fairseq):
    chat = Path(__file__).parents[2] / "results/chat/models/chat-en-de/base-sent"
    if not Path(model := os.environ.get("ANAPHOR_TRAINED_MODEL", str(chat))).is_dir():
        pytest.skip("build table3 of the chat experiment, or set ANAPHOR_TRAINED_MODEL")
    found = fairseq.call("agreement", model)
    assert max(found["gaps"].values()) < 1e-4
    assert found["same_window"] >= 495


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "changes", "validations"),
    [
        ("trans-coref", {}, 4),
        ("base-doc", {"schedule": "inverse-sqrt", "learning_rate": 0, "patience": 2}, 3),
    ],
)
def test_without_dropout_the_engines_train_alike(fairseq, tmp_path, system, changes, validations):
    each = recipe(system, WindowSettings(3, stride=2), replace(SHORT, **changes))
    run = Training(tmp_path / "fairseq", each)
    fairseq.call("train", run.case)
    weights, history = run.results()
    our_weights, our_history = Training(tmp_path / "native", each).natively()

    assert len(history) == validations
    assert history[-1]["epoch"] > 2
    for theirs, ours in zip(history, our_history, strict=True):
        assert theirs == {key: pytest.approx(value, rel=1e-3) for key, value in ours.items()}
    # Adam makes whole steps of rounding errors where a gradient is zero, as for a key's bias.
    matrices = [name for name in our_weights if name.endswith("weight") and "head" not in name]
    assert weights.keys() == our_weights.keys()
    for name in matrices:
        gaps = (weights[name] - our_weights[name]).abs()
        assert gaps.mean() < 1e-5 and gaps.max() < 5e-4, name


@pytest.mark.slow
def test_stopped_and_killed_training_ends_as_an_unbroken_run(fairseq, tmp_path):
    training = replace(SHORT, updates=60, validate_every=7, precision="bf16")
    each = recipe(training=training, dropout=0.2)
    unbroken, broken = Training(tmp_path / "unbroken", each), Training(tmp_path / "broken", each)
    fairseq.call("train", unbroken.case)

    own = broken.output.with_name("fairseq")
    for stop, update, status in ((signal.SIGTERM, 14, 143), (signal.SIGKILL, 35, -9)):
        process = fairseq.start("train", broken.case)
        while max(saved_updates(own), default=0) < update:
            assert process.poll() is None
            time.sleep(0.01)
        (trainer,) = psutil.Process(process.pid).children()
        process.send_signal(stop)
        assert process.wait() == status
        with suppress(psutil.NoSuchProcess):
            while trainer.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)
        assert max(saved_updates(own)) < training.updates
    assert len(saved_updates(own)) == 1
    (own / "checkpoint_last.pt").write_bytes(b"PK, and no more")
    fairseq.call("train", broken.case)

    assert "Loaded checkpoint" in broken.log
    (weights, history), (expected_weights, expected_history) = broken.results(), unbroken.results()
    torch.testing.assert_close(weights, expected_weights, rtol=0, atol=0)
    assert history == expected_history
    assert not any(own.glob("*.pt"))

    fairseq.call("train", broken.case)
    assert broken.log == ""
    diverging = replace(training, learning_rate=1e30, clip_norm=None)
    changed = Training(broken.folder, replace(each, training=diverging))
    assert fairseq.start("train", changed.case).wait() == 2
    assert "starting afresh, as these changed: training" in changed.log
    assert "Lower training.learning_rate" in changed.log


@pytest.mark.slow
def test_fairseq_without_the_plug_in_loads_a_converted_model(fairseq, tmp_path):
    each, vocabulary = recipe(norm="pre"), toy_runs.vocabulary(joint=False)
    export_model(toy_runs.write_model(tmp_path, each, joint=False), tmp_path / "out")
    ids, lines = [], []
    for subwords, text, lang in ((vocabulary.src, SRC, "en"), (vocabulary.tgt, TGT, "de")):
        symbols = read_dictionary(tmp_path / "out" / f"dict.{lang}.txt")
        symbol_of = dict(zip(as_dictionary(subwords)[1], symbols, strict=True))
        window = [SEPARATOR, *subwords.ids(sentence(text))]
        ids.append(torch.tensor([[*window, EOS]]))
        lines.append(" ".join(symbol_of[number] for number in window))
    theirs = fairseq.call("stock_scores", tmp_path / "out", "model.pt", *lines)["log_probs"]
    ours = toy_runs.random_model(each, vocabulary).translation_log_prob(Batch(*ids, ids[0][:0]))
    assert sum(theirs) == pytest.approx(ours.item(), abs=1e-4)


@pytest.mark.slow
def test_a_checkpoint_of_fairseqs_own_making_starts_our_model(fairseq, tmp_path):
    src, tgt = "the houseboat is grey", "das Hausboot ist grün"
    (tmp_path / "text.en").write_text(f"{src}\nthe c@@ at\n", "utf-8")
    (tmp_path / "text.de").write_text(f"{tgt}\nder Kat@@ ze\n", "utf-8")
    fairseq.run("fairseq-preprocess", "-s en -t de --trainpref text --validpref text", tmp_path)
    options = "data-bin --arch transformer_tiny --optimizer adam --lr 1e-3 --batch-size 2 --cpu"
    options += " --max-update 2 --num-workers 0 --save-dir data-bin --no-epoch-checkpoints"
    fairseq.run("fairseq-train", options, tmp_path)
    folder, vocabulary = tmp_path / "data-bin", toy_runs.vocabulary()
    shape = {"decoder_layers": 2, "width": 64, "feed_forward": 64, "tie_embeddings": "none"}
    each = recipe("base-sent", **shape)
    inputs = write_run(tmp_path, each) | write_split(tmp_path, each.window)
    theirs = {"src_dictionary": folder / "dict.en.txt", "tgt_dictionary": folder / "dict.de.txt"}
    theirs["checkpoint"] = folder / "checkpoint_last.pt"
    import_checkpoint(each.model, inputs | theirs, inputs["weights"])

    model = load_model(each, vocabulary, inputs["weights"], CPU)
    ids = [torch.tensor([[*vocabulary.src.ids(sentence(text)), EOS]]) for text in (src, tgt)]
    batch = Batch(*ids, ids[0][:0])
    ours = model.logits(model.decode(batch, model.encode(batch))).gather(2, batch.tgt[..., None])
    logits = fairseq.call("stock_scores", folder, "checkpoint_last.pt", src, tgt)["logits"]
    assert logits == pytest.approx(ours.flatten().tolist(), abs=1e-4)
