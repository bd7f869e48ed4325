import sys
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from anaphor.bench import peer as peers
from anaphor.bench.decode import with_middle_batch
from anaphor.bench.sides import ours
from anaphor.bench.train import model_flops, with_updates
from anaphor.bench.turns import Side, Timings, speed_ratio, take_turns
from anaphor.core.errors import AnaphorError
from anaphor.core.symbols import EOS
from anaphor.data.batch import Batch
from anaphor.model.weights import WEIGHTS, load_tensors
from tests.bench import torch_transformer
from tests.toys import DEVICES


@pytest.fixture
def in_this_process(monkeypatch):
    monkeypatch.setattr("anaphor.bench.sides.base.tune_process", lambda threads: None)


@pytest.mark.parametrize("device", DEVICES)
def test_torchs_transformer_makes_our_updates(setup, in_this_process, device):
    size = setup.sizes["tiny"]
    with setup.workload(size) as workload:
        job = asdict(replace(with_updates(workload, size, 1), device=str(device)))
        sides = ours.Training(job), torch_transformer.Training(job)
    for turn in range(2):
        own, theirs = (side.turn(turn) for side in sides)
        assert own == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_torchs_transformer_makes_our_search(setup, in_this_process, device):
    size = setup.sizes["tiny"]
    with setup.workload(size, never_ending=True) as workload:
        job = asdict(replace(with_middle_batch(workload, size, 1), device=str(device)))
        own, theirs = (side.Decoding(job).turn(1) for side in (ours, torch_transformer))
    assert own.pop("scores") == pytest.approx(theirs.pop("scores"), abs=1e-4)
    assert own == theirs
    assert own["steps"] == workload.windows(training=False).lengths[job["turns"][1][0]].max() + 4


def test_the_flops_are_those_that_torch_counts_less_half_of_causal_attention(setup):
    with setup.workload(setup.sizes["tiny"]) as workload:
        network = torch_transformer._Network(workload, load_tensors(workload.weights, WEIGHTS)[0])
    batch = Batch(torch.full((3, 7), EOS), torch.full((3, 5), EOS), torch.zeros(0, 4))
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        network.logits(network.decode(batch.tgt, network.encode(batch.src), batch.src))
    masked = workload.model.decoder_layers * 3 * 5 * 5 * workload.model.width * 2
    assert model_flops(workload, batch) == 3 * (counter.get_total_flops() - masked)


def test_a_ratio_pairs_the_turns():
    def timings(*seconds):
        return Timings([{"amount": 6, "seconds": each} for each in seconds], {})

    ratio = speed_ratio("ratio", timings(1, 10, 2), timings(2, 30, 8))
    assert ratio == {"ratio": 3, "ratio_spread": [2, 4]}


def test_a_side_that_fails_is_named():
    with pytest.raises(AnaphorError, match="'broken' ended with status 1"):
        take_turns({"broken": Side("absent:Side", {})}, repeats=1, threads=1)


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    (tmp_path / "envs/cuda").mkdir(parents=True)
    (tmp_path / "envs/fairseq.yaml").write_text("dependencies: [fairseq]\n")
    (tmp_path / "envs/cuda/fairseq.yaml").write_text("dependencies: [fairseq, cuda]\n")
    monkeypatch.setattr(peers, "workflow_folder", lambda: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CONDA_EXE", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_without_fairseq_or_conda_it_is_refused(bare_machine):
    with pytest.raises(AnaphorError, match="conda, mamba or micromamba"):
        peers.fairseq_python(bare_machine / "cache", on_gpu=False)
    with pytest.raises(AnaphorError, match=r"cuda/fairseq\.yaml"):
        peers.fairseq_python(bare_machine / "cache", on_gpu=True)


def test_an_environment_is_built_once_for_each_version_of_its_file(bare_machine):
    program = bare_machine / "micromamba"
    program.write_text(
        f"#!{sys.executable}\nimport os, sys\n"
        "os.makedirs(sys.argv[sys.argv.index('--prefix') + 1] + '/bin/python')\n"
        "print('built', file=open('builds', 'a'))\n"
    )
    program.chmod(0o755)
    first, again = (peers.fairseq_python(bare_machine / "cache", on_gpu=False) for _ in range(2))
    (bare_machine / "envs/fairseq.yaml").write_text("dependencies: [fairseq=2]\n")
    assert first == again != peers.fairseq_python(bare_machine / "cache", on_gpu=False)
    assert Path(first).exists()
    assert (bare_machine / "builds").read_text() == "built\n" * 2


def test_an_unknown_size_is_refused(anaphor):
    result = anaphor("bench", "train", "--size", "bass")
    assert result.code == 2
    assert all(size in result.err for size in ("'bass'", "'small'", "'base'"))
