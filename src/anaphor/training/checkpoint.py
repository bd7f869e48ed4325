"""All that a run needs to go on as if it had never stopped, in one safetensors file."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from anaphor.core.formats import Format, Record
from anaphor.model.transformer import Transformer
from anaphor.model.weights import Tensors, copy_weights, load_tensors, save_tensors, set_weights
from anaphor.training.passes import Tally

# Version 1 was written only right after a validation, so it has no tally.
CHECKPOINT = Format("checkpoint", 2)

log = logging.getLogger(__name__)


@dataclass
class Progress:
    """Where a run stands. `tally` and `seconds` cover the updates since the last validation."""

    updates: int = 0
    epoch: int = 0
    updates_in_epoch: int = 0
    best_losses: dict[str, float] = field(default_factory=dict)
    stale_validations: int = 0
    finished: bool = False
    history: list[Record] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0


@dataclass(frozen=True)
class Checkpoint:
    """`origin` names the data and settings of the run, by part. Only the same run resumes."""

    path: Path
    origin: Record
    model: Transformer
    optimizer: torch.optim.Optimizer
    scaler: torch.amp.GradScaler

    def save(self, progress: Progress, best_weights: Tensors) -> None:
        """A finished run keeps only its result: Snakemake deletes a job's output to rerun it."""
        groups = {"best": best_weights} | ({} if progress.finished else self._state())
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
        if changed := changed_keys(fields["origin"], self.origin):
            log.warning("%s: starting afresh, as these changed: %s", self.path, ", ".join(changed))
            return Progress(), {}

        groups: dict[str, Tensors] = defaultdict(dict)
        for key, value in tensors.items():
            group, name = key.split("/")
            groups[group][name] = value.clone()  # not a map of a file that the next save replaces
        tally = Tally(**fields["progress"].pop("tally", {}))
        progress = Progress(**fields["progress"], tally=tally)
        if progress.finished:
            set_weights(self.model, groups["best"])
            log.info("%s: this run has already finished", self.path)
        else:
            self._restore(groups)
            log.info("%s: resuming after update %d", self.path, progress.updates)
        return progress, groups["best"]

    def _state(self) -> dict[str, Tensors]:
        """Return the tensors that an unfinished run needs, in groups."""
        random, device = {"cpu": torch.get_rng_state()}, self.model.device
        if device.type != "cpu":
            random[device.type] = torch.get_device_module(device).get_rng_state(device)
        scaling = {  # only in fp16
            name: torch.tensor(value) for name, value in self.scaler.state_dict().items()
        }
        adam = {
            str(number): moments for number, moments in self.optimizer.state_dict()["state"].items()
        }
        return {"weights": copy_weights(self.model), "random": random, "scaling": scaling, **adam}

    def _restore(self, groups: dict[str, Tensors]) -> None:
        set_weights(self.model, groups["weights"])
        state = {int(group): members for group, members in groups.items() if group.isdigit()}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})
        torch.set_rng_state(groups["random"]["cpu"])
        if (device := self.model.device).type != "cpu" and device.type in groups["random"]:
            torch.get_device_module(device).set_rng_state(groups["random"][device.type], device)
        if scaling := groups.get("scaling"):
            self.scaler.load_state_dict({name: value.item() for name, value in scaling.items()})


def changed_keys(stored: Record, origin: Record) -> list[str]:
    """Return the dotted keys in which a stored origin differs from that of this run."""
    # Through JSON, as the stored one went: tuples come back as lists.
    return [*_changes(stored, json.loads(json.dumps(origin)))]


def _changes(old: Record, new: Record, prefix: str = "") -> Iterator[str]:
    """Yield the keys that differ. One that a later release added counts only if it is in use."""
    for key in sorted(old.keys() | new.keys()):
        before, now = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(now, dict):
            yield from _changes(before, now, f"{prefix}{key}.")
        elif before != now and (key in old or now):
            yield prefix + key
