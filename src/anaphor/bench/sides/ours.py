"""The native engine, by the calls that the workflow makes."""

import timeit
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import torch

from anaphor.bench.sides.base import DecodingSide, TorchSide
from anaphor.bench.workload import DECODING, SEED, TRAINING
from anaphor.core.formats import Record
from anaphor.decoding.inference import translate_windows
from anaphor.model.speed.onednn import onednn_products, suits_onednn
from anaphor.model.speed.process import keep_few_kernels
from anaphor.model.transformer import Transformer
from anaphor.model.weights import Tensors, set_weights
from anaphor.systems.registry import SYSTEMS
from anaphor.training.loop import Trainer
from anaphor.training.passes import Tally


class Training(TorchSide):
    """Trains Base Doc or, on a workload with mentions, Trans+COREF."""

    def start(self, weights: Tensors) -> None:
        keep_few_kernels()
        workload = self.workload
        system = "trans-coref" if workload.mentions else "base-doc"
        self.name = f"anaphor {system}"
        model = SYSTEMS[system].build(workload.blueprint)
        set_weights(model, weights, partly=True)
        windows, folder = workload.windows(training=True), Path(workload.weights).parent
        settings = replace(TRAINING, precision="bf16" if workload.precision == "bf16" else "fp32")
        self._trainer = Trainer(
            model.to(self.device), windows, windows, settings, SEED, folder, {}, execution="graphs"
        )

    def work(self, turn: int) -> Record:
        trainer, batches = self._trainer, self.workload.batches(turn)
        trainer.progress.tally = Tally()
        for batch in batches:
            trainer.update([batch], TRAINING.learning_rate)
        tokens = trainer.read_losses()
        return {"amount": tokens, "loss": trainer.progress.tally.per_token()["translation"]}

    def about(self) -> Record:
        """Add the best GFLOP/s of the fastest product of two large square fp32 matrices."""
        about = super().about()  # first, as the matrices are no part of the work
        order = self.workload.model.width * (16 if self.device.type == "cuda" else 4)
        left, right, product = torch.ones(3, order, order, device=self.device)

        def multiply() -> None:
            torch.mm(left, right, out=product)
            self._wait()

        with onednn_products() if suits_onednn(right) else nullcontext():
            seconds = min(timeit.repeat(multiply, number=1, repeat=10))
        return about | {"matmul_gflops": round(2 * order**3 / seconds / 1e9, 1)}


class Decoding(DecodingSide):
    name = "anaphor"

    def start(self, weights: Tensors) -> None:
        self._model = Transformer(self.workload.blueprint).to(self.device)
        set_weights(self._model, weights)
        self.count_steps_at(self._model.tgt_embedding)
        self._windows = self.workload.windows(training=False)

    def translate(self, turn: int) -> list[tuple[int, float]]:
        settings = replace(DECODING, mode=self.workload.mode)
        return [
            (len(best.text.split()), best.translation)
            for chosen in self.workload.batches(turn)
            for best, *_ in translate_windows(
                self._model,
                self._windows.select(chosen),
                settings,
                lambda ids: " ".join(map(str, ids)),
                explain=False,
                precision=self.workload.precision,
            )
        ]
