"""Starting the processes that train one model, through torchrun.

The job's own process stays outside the group, and two pipes join it to the workers on any node.
Signals go down stdin, a byte each, since torchrun and srun would kill what has to save. When that
pipe closes, the job is dead, and the workers save and stop. Their log and outcome come up stdout.
"""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

import torch
from torch import distributed

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.gpus import child_environment
from anaphor.model.speed.process import tune_process
from anaphor.training.interruptions import Stopped, handling_signals

_OUTCOME = "anaphor-outcome "
_LOOPBACK = "127.0.0.1"

log = logging.getLogger(__name__)


def launch(module: str, order: Record, devices: Sequence[str], nodes: int, threads: int) -> None:
    """Run `module`, which calls `serve`, on each of `devices` on each node, and wait for it.

    `threads` are divided among the processes of a node.
    """
    worker_threads = max(1, threads // len(devices))
    message = {"order": order, "threads": worker_threads, "cuda": devices[0] != "cpu"}
    command = [*_torchrun(len(devices), nodes, threads), "--module", module, json.dumps(message)]
    environment = child_environment(devices) if nodes == 1 else dict(os.environ)
    environment |= {"OMP_NUM_THREADS": str(worker_threads), "PYTHONPATH": os.pathsep.join(sys.path)}
    if nodes == 1 and sys.platform == "linux":
        environment.setdefault("GLOO_SOCKET_IFNAME", "lo")

    status, outcomes = _supervise(command, environment)
    for outcome in outcomes:
        if "fault" in outcome:
            raise AnaphorError(*outcome["fault"])
    if {"stopped": True} in outcomes:
        raise Stopped
    if status:
        raise RuntimeError(f"the training processes failed with status {status}; see above")


def serve(work: Callable[[Record, torch.device], None]) -> None:
    """Be one of the processes of `launch`: join the group, and do `work` on its order."""
    message, place = json.loads(sys.argv[1]), int(os.environ["LOCAL_RANK"])
    if place == 0:
        threading.Thread(target=_obey_job, daemon=True).start()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("anaphor").setLevel("INFO" if os.environ["RANK"] == "0" else "ERROR")
    tune_process(message["threads"])
    device = torch.device(f"cuda:{place}" if message["cuda"] else "cpu")
    if message["cuda"]:
        torch.cuda.set_device(device)
    # Gradients go by nccl. Counts and requests go by gloo, and so never wait for the GPU.
    distributed.init_process_group("cpu:gloo,cuda:nccl" if message["cuda"] else "gloo")

    # These end with status 0, since torchrun would bury them under a traceback of its own.
    outcome: Record = {}
    try:
        work(message["order"], device)
    except AnaphorError as error:
        outcome = {"fault": error.args}
    except Stopped:
        outcome = {"stopped": True}
    with suppress(BrokenPipeError):
        os.write(1, f"{_OUTCOME}{json.dumps(outcome, default=str)}\n".encode())
    distributed.destroy_process_group()


def _torchrun(processes: int, nodes: int, threads: int) -> list[str]:
    # SIGUSR1 would kill torchrun. Its workers take the signal up again once they can save.
    torchrun = ["/bin/sh", "-c", 'trap "" USR1; exec "$@"', "torchrun", sys.executable]
    torchrun += ["-m", "torch.distributed.run", "--rdzv-backend=c10d"]
    torchrun += [f"--nnodes={nodes}", f"--nproc-per-node={processes}"]
    if nodes == 1:
        return [*torchrun, f"--rdzv-endpoint={_LOOPBACK}:0", f"--local-addr={_LOOPBACK}"]
    if "SLURM_JOB_ID" not in os.environ:
        raise AnaphorError(
            f"training on {nodes} nodes needs Slurm", "Use the Slurm profile, or set `nodes: 1`"
        )
    host = socket.gethostname()
    with socket.create_server((host, 0)) as probe:
        port = probe.getsockname()[1]
    srun = ["srun", f"--nodes={nodes}", f"--ntasks={nodes}", "--ntasks-per-node=1"]
    srun += [f"--cpus-per-task={threads}", "--kill-on-bad-exit=1", "--input=all", "--export=ALL"]
    meeting = [f"--rdzv-endpoint={host}:{port}", f"--rdzv-id={os.environ['SLURM_JOB_ID']}"]
    return [*srun, *torchrun, *meeting]


def _supervise(command: Sequence[str], environment: dict[str, str]) -> tuple[int, list[Record]]:
    """Pass signals on to the workers, and log what they print. Return status and outcomes."""
    outcomes: list[Record] = []
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment,
        start_new_session=True,
    ) as process:
        assert process.stdin and process.stdout
        requests = process.stdin.fileno()

        def pass_on(number: int) -> None:
            if number == signal.SIGTERM:
                outcomes.append({"stopped": True})
            with suppress(BrokenPipeError):
                os.write(requests, bytes([number]))

        with handling_signals(pass_on):
            for line in process.stdout:
                text, _, outcome = line.decode(errors="replace").rstrip().partition(_OUTCOME)
                if text:
                    log.info("%s", text)
                if outcome:
                    outcomes.append(json.loads(outcome))
            return process.wait(), outcomes


def _obey_job() -> None:
    while request := os.read(0, 1):
        os.kill(os.getpid(), request[0])
    os.kill(os.getpid(), signal.SIGTERM)
