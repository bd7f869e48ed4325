from pathlib import Path

from gpu_node.bundle import Bundle
from gpu_node.speed import RESULTS

STORED = Path(__file__).parent / "set10"


def test_the_arrays_for_a_gpu_node_and_its_results_open():
    bundle = Bundle.open(STORED / "gpu")
    assert bundle.text("bench")["src_ids"].tolist() == [3, 40000, 2]
    assert RESULTS.read(STORED / "test-gpu.json")["syncs"]["passed"] is False
