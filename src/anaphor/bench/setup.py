"""A benchmark's options, and the model and text that follow from them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import torch

from anaphor.bench.peer import fairseq_python
from anaphor.bench.text import Text
from anaphor.bench.workload import SEED, TRAINING, Workload, forbid_endings
from anaphor.core.formats import Record
from anaphor.core.settings import ModelSettings
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.model.transformer import Transformer
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.text.subwords import Vocabulary


@dataclass(frozen=True)
class Size:
    """A model, and how much work it is given."""

    model: ModelSettings
    merges: int
    updates: int  # in one turn
    training_tokens: int = TRAINING.batch_tokens
    decoding_tokens: int = BATCH_TOKENS
    documents: int = 0  # on which to compare the two modes of decoding


SIZES = {
    "small": Size(
        ModelSettings(3, 3, width=256, heads=4, feed_forward=1024), 8000, updates=2, documents=120
    ),
    "base": Size(ModelSettings(), 32_000, updates=1),
}


@dataclass(frozen=True)
class Setup:
    """The options of `bench train`, `decode` and `coref`."""

    text: Text
    sizes: dict[str, Size]
    window: int
    repeats: int
    threads: int
    device: torch.device

    def fairseq_python(self) -> str:
        """Return an interpreter that has fairseq for this device, building one if need be."""
        return fairseq_python(self.text.plan.machine.cache, self.device.type == "cuda")

    def report(self, sizes: Record, *ratios: str) -> Record:
        """Return the least of each ratio over the sizes that have it, how they were measured, and
        the results at each size."""
        on_gpu = self.device.type == "cuda"
        return {
            **{
                ratio: min((size[ratio] for size in sizes.values() if ratio in size), default=None)
                for ratio in ratios
            },
            "corpus": self.text.corpus,
            "window": self.window,
            "repeats": self.repeats,
            "threads": self.threads,
            "device": torch.cuda.get_device_name(self.device) if on_gpu else "cpu",
            "sizes": sizes,
        }

    @contextmanager
    def workload(self, size: Size, *, never_ending: bool = False) -> Iterator[Workload]:
        """Yield seeded random weights and their text, with no batches chosen yet."""
        # fairseq's own dictionaries are padded so, and its output layer is slower otherwise.
        vocabulary = math.ceil(len(Vocabulary.load(self.text.subwords(size.merges)).tgt) / 8) * 8
        with TemporaryDirectory() as folder:
            workload = Workload(
                text=self.text.arrays(size.merges),
                vocabulary=vocabulary,
                window=self.window,
                model=size.model,
                weights=f"{folder}/weights.safetensors",
                device=str(self.device),
                threads=self.threads,
            )
            torch.manual_seed(SEED)
            model = Transformer(workload.blueprint)
            if never_ending:
                forbid_endings(model)
            save_tensors(workload.weights, WEIGHTS, copy_weights(model), {})
            yield workload
