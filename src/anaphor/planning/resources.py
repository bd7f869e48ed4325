"""What each kind of job asks a cluster for. A profile's `set-resources` overrides any of it."""

from collections.abc import Callable
from typing import Any

from anaphor.annotators import WITHOUT_MODEL
from anaphor.engines.toolkits import TOOLKITS
from anaphor.experiment.run_name import WARM_START, Run
from anaphor.planning.plan import Plan

Wildcards = Any
Request = dict[str, Any]

_HOUR = 60


class Needs:
    """Memory is in MB and grows with each attempt. Run time is in minutes."""

    def __init__(self, plan: Plan, cores: int | None) -> None:
        self._plan, machine = plan, plan.machine
        self._gpu = int(machine.uses_gpu)
        self.threads = machine.model_threads(cores or 1)
        self.threads_alone = machine.model_threads(cores or 1, alone=True)

        self.small = self._request(4_000, _HOUR, gpu=0)
        self.corpus = self._request(16_000, 12 * _HOUR, gpu=0)
        self.inference = self._request(16_000, 8 * _HOUR, self._gpu)
        self.annotation = self._request(16_000, 24 * _HOUR, self._annotator_gpus)
        self.preparation = self._request(16_000, 12 * _HOUR, self._metric_gpus)
        self.training = self._request(32_000 * machine.gpus, 24 * _HOUR, self._training_gpus)
        self.training["nodes"] = machine.nodes  # or Slurm could spread the GPUs of one over several
        if machine.nodes > 1:
            # With `mpi`, the executor leaves it to the job to start its processes on each node.
            self.training |= {"tasks": machine.nodes, "tasks_per_gpu": 0, "mpi": "srun"}
            if self._gpu:  # `gpu` counts for the whole job, and `gres` for each node
                self.training |= {"gpu": 0, "gres": f"gpu:{machine.gpus}"}

    def training_threads(self, wildcards: Wildcards) -> int:
        """On a single corpus, every other model waits for the warm start."""
        alone = wildcards.run == WARM_START and len(self._plan.experiment.corpora) == 1
        return (self.threads_alone if alone else self.threads) * self._processes(wildcards)

    def _training_gpus(self, wildcards: Wildcards) -> int:
        return self._gpu * self._processes(wildcards)

    def _processes(self, wildcards: Wildcards) -> int:
        recipe = self._plan.runs.recipe(Run.parse(wildcards.corpus, wildcards.run))
        return self._plan.machine.gpus if TOOLKITS[recipe.engine].is_distributed else 1

    def _annotator_gpus(self, wildcards: Wildcards) -> int:
        annotator = self._plan.settings(wildcards.corpus).annotation.annotator
        return 0 if annotator in WITHOUT_MODEL else self._gpu

    def _metric_gpus(self, wildcards: Wildcards) -> int:
        return self._gpu if wildcards.metric in self._plan.files.metrics_with_model else 0

    def _request(self, memory: int, minutes: int, gpu: int | Callable[[Wildcards], int]) -> Request:
        machine = self._plan.machine

        def growing_memory(wildcards: Wildcards, attempt: int) -> int:
            return memory + (attempt - 1) * memory // 2

        def partition(wildcards: Wildcards) -> str | None:
            gpus = gpu(wildcards) if callable(gpu) else gpu
            return machine.gpu_partition if gpus else machine.cpu_partition

        request = {"mem_mb": growing_memory, "runtime": minutes, "gpu": gpu}
        # Where it is stated, even as None, it hides a profile's `default-resources`.
        is_named = machine.cpu_partition or (machine.gpu_partition and gpu and self._gpu)
        return request | {"slurm_partition": partition} if is_named else request
