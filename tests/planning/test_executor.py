"""A forked script must not be able to tell that it is no new process."""

import csv
import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or sys.version_info < (3, 11), reason="jobs are forked on Linux"
)

SNAKEFILE = """
rule work:
    input: "Snakefile", several=["job.py", "Snakefile"], none=[]
    output: seen="out/{name}.json"
    log: "logs/{name}.log"
    benchmark: "benchmarks/{name}.tsv"
    threads: 2
    resources: tmpdir=os.path.abspath("scratch")
    params: settings=lambda job: {"a": (1, 2)}
    script: "job.py"
"""
TELLING = """
import gc, json, os, signal, tempfile
from anaphor.core import symbols
from numpy.random import rand
from torch import get_num_threads, ones, rand as torch_rand

print(rand(), torch_rand(1, dtype=float).item(), file=open("drawn", "a"), flush=True)
seen = {
    "threads": [get_num_threads(), os.environ["OPENBLAS_NUM_THREADS"], snakemake.threads],
    "product": (ones(300, 300) @ ones(300, 300)).sum().item(),
    "process": [__name__, os.getcwd(), gc.isenabled(), tempfile.gettempdir()],
    "signals": [str(signal.getsignal(number)) for number in (signal.SIGTERM, signal.SIGINT)],
    "left by another job": hasattr(symbols, "mark"),
    "job": [snakemake.input, dict(snakemake.input.items()), repr(snakemake.params.settings)],
}
symbols.mark = True
with open(snakemake.output.seen, "w") as file:
    json.dump(seen, file)
"""
FAILING = """
from slow import imported
import os
exec({"exit": "exit(2)", "error": "1 / 0", "kill": "os.kill(os.getpid(), 9)"}.get(snakemake.wildcards.name, ""))
open(snakemake.output[0], "x")
"""  # noqa: E501


@pytest.fixture
def snakemake(tmp_path):
    def run(script, executor, *names, snakefile=SNAKEFILE):
        (tmp_path / "Snakefile").write_text(snakefile)
        (tmp_path / "job.py").write_text(script)
        command = [sys.executable, "-m", "snakemake", *(f"out/{name}.json" for name in names)]
        command += ["-c2", "--force", "--keep-going", "--scheduler=greedy", "--executor", executor]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_each_job_sees_what_a_new_process_would(snakemake, tmp_path):
    for executor, *names in (("local", "plain"), ("anaphor", "first", "second")):
        done = snakemake(TELLING, executor, *names)
        assert done.returncode == 0, done.stderr
    first, plain, second = (json.loads(path.read_text()) for path in sorted(tmp_path.glob("out/*")))
    assert first == second == plain
    assert len(set((tmp_path / "drawn").read_text().split())) == 6
    ours, usual = (
        next(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
        for path in (tmp_path / "benchmarks/first.tsv", tmp_path / "benchmarks/plain.tsv")
    )
    assert ours.keys() < usual.keys() and 50 < float(ours["max_rss"]) < 5000


def test_imports_are_done_once_and_a_failure_spares_the_other_jobs(
    snakemake, tmp_path, monkeypatch
):
    (tmp_path / "slow.py").write_text("print(file=open('imports', 'a')); imported = True")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/sound.json").write_text("of an earlier run")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    done = snakemake(FAILING, "anaphor", "exit", "error", "kill", "sound")
    assert done.returncode == 1 and (tmp_path / "imports").read_text() == "\n"
    assert all(status in done.stderr for status in ("status 2", "status 1", "SIGKILL"))
    assert [(path.stem, path.read_text()) for path in tmp_path.glob("out/*")] == [("sound", "")]


def test_an_output_that_is_to_be_updated_is_not_deleted_first(snakemake, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/shared.json").write_text("old")
    updating = SNAKEFILE.replace('"out/{name}.json"', 'update("out/{name}.json")')
    script = "print(' and new', file=open(snakemake.output[0], 'a'))"
    done = snakemake(script, "anaphor", "shared", snakefile=updating)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/shared.json").read_text() == "old and new\n"
