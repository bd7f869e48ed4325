"""What the sides that run a model with torch share."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from anaphor.bench.workload import DECODING, SEED, Workload
from anaphor.core.formats import Record
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.decoding.constraint import SentenceConstraint
from anaphor.model.speed.process import tune_process
from anaphor.model.weights import WEIGHTS, Tensors, load_tensors


class TorchSide(ABC):
    """The worker times `turn`, and at the end asks `about`."""

    name: str

    def __init__(self, job: Record) -> None:
        self.workload = Workload.of(job)
        self.device = torch.device(self.workload.device)
        tune_process(self.workload.threads)
        torch.manual_seed(SEED)
        if self.device.index is not None:
            torch.cuda.set_device(self.device)
        self.start(load_tensors(self.workload.weights, WEIGHTS)[0])

    @abstractmethod
    def start(self, weights: Tensors) -> None:
        """Build all that the turns need. This is not timed."""

    @abstractmethod
    def work(self, turn: int) -> Record:
        """Do a turn, and return its `amount` of work."""

    def turn(self, number: int) -> Record:
        """Do a turn's work, and wait for the device to finish it."""
        done = self.work(number)
        self._wait()
        return done

    def about(self) -> Record:
        """Return the side's name, the version of its torch, and the most that it held on a GPU."""
        about: Record = {"name": self.name, "torch": torch.__version__}
        if self.device.type == "cuda":
            about["peak_gpu_memory_mb"] = torch.cuda.max_memory_allocated() // 10**6
        return about

    def _wait(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()


class DecodingSide(TorchSide):
    """Counts the steps of its search, so that the benchmark can see that sides did the same."""

    def count_steps_at(self, target_embedding: nn.Module) -> None:
        """Count a step whenever this module is called."""

        def count(*_: object) -> None:
            self._steps += 1

        target_embedding.register_forward_hook(count)

    @abstractmethod
    def translate(self, turn: int) -> list[tuple[int, float]]:
        """Return, of each window's best translation, its last sentence's length and its score."""

    def work(self, turn: int) -> Record:
        self._steps = 0
        with torch.inference_mode():
            lengths, scores = zip(*self.translate(turn), strict=True)
        return {"amount": len(scores), "steps": self._steps, "lengths": lengths, "scores": scores}


def endings(src: Tensor) -> Tensor:
    """Return [batch, step]: the SEPARATOR or EOS that our search must write there, or else PAD."""
    ends = (SentenceConstraint.start(src, DECODING).limits + 1).cumsum(1) - 1
    forced = src.new_full((len(src), int(ends.max()) + 1), PAD)
    return forced.scatter(1, ends, SEPARATOR).scatter(1, ends[:, -1:], EOS)


def force(log_probs: Tensor, tokens: Tensor, free: int) -> None:
    """Leave, in `log_probs` [batch, beam, vocabulary], only each row's one of `tokens` [batch].

    A row whose token is `free` is not touched, so most steps cost next to nothing.
    """
    rows = (tokens != free).nonzero()[:, 0]
    if len(rows):
        kept = log_probs[rows, :, tokens[rows]]
        log_probs[rows] = -torch.inf
        log_probs[rows, :, tokens[rows]] = kept


def last_sentence_length(ids: list[int]) -> int:
    """`ids` are a window's, up to and including EOS."""
    return [SEPARATOR, *ids][::-1].index(SEPARATOR) - 1
