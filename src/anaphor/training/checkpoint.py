"""All that a run needs to go on as if it had never stopped, in one safetensors file."""

from __future__ import annotations

import logging
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from anaphor.core.formats import Format, Record
from anaphor.model.transformer import Transformer
from anaphor.model.weights import Tensors, copy_weights, load_tensors, save_tensors, set_weights

CHECKPOINT = Format("checkpoint", 1)

log = logging.getLogger(__name__)


@dataclass
class Progress:
    """Where a run stands."""

    updates: int = 0
    epoch: int = 0
    updates_in_epoch: int = 0
    best_losses: dict[str, float] = field(default_factory=dict)
    stale_validations: int = 0
    finished: bool = False
    history: list[Record] = field(default_factory=list)


@dataclass(frozen=True)
class Checkpoint:
    """`origin` names the data and settings of the run, by part. Only the same run resumes."""

    path: Path
    origin: Record
    model: Transformer
    optimizer: torch.optim.Optimizer

    def save(self, progress: Progress, best_weights: Tensors) -> None:
        random = {"cpu": torch.get_rng_state()}
        if self.model.device.type == "cuda":
            random["cuda"] = torch.cuda.get_rng_state(self.model.device)
        groups = {"weights": copy_weights(self.model), "best": best_weights, "random": random}
        for number, state in self.optimizer.state_dict()["state"].items():
            groups[str(number)] = state
        tensors = {
            f"{group}/{name}": value.cpu()
            for group, members in groups.items()
            for name, value in members.items()
        }
        fields = {"origin": self.origin, "progress": asdict(progress)}
        save_tensors(self.path, CHECKPOINT, tensors, fields)

    def resume(self) -> tuple[Progress, Tensors]:
        """Restore model, optimizer and random state. Return the progress and the best weights."""
        if not self.path.exists():
            return Progress(), {}
        tensors, fields = load_tensors(self.path, CHECKPOINT)
        parts = sorted(self.origin.keys() | fields["origin"].keys())
        changed = [part for part in parts if self.origin.get(part) != fields["origin"].get(part)]
        if changed:
            log.warning("%s: starting afresh, as these changed: %s", self.path, ", ".join(changed))
            return Progress(), {}

        groups: dict[str, Tensors] = defaultdict(dict)
        for key, value in tensors.items():
            group, name = key.split("/")
            groups[group][name] = value
        set_weights(self.model, groups["weights"])
        state = {int(group): members for group, members in groups.items() if group.isdigit()}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})
        torch.set_rng_state(groups["random"]["cpu"])
        if self.model.device.type == "cuda" and "cuda" in groups["random"]:
            torch.cuda.set_rng_state(groups["random"]["cuda"], self.model.device)
        progress = Progress(**fields["progress"])
        log.info("%s: resuming after update %d", self.path, progress.updates)
        return progress, groups["best"]
