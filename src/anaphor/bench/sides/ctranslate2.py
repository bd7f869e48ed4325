"""CTranslate2's search, on the exported model."""

import ctranslate2
import torch

from anaphor.bench.sides.base import endings
from anaphor.bench.workload import DECODING, Workload
from anaphor.core.formats import Record
from anaphor.core.symbols import EOS, PAD
from anaphor.data.batch import Batch


class Decoding:
    """It takes one length for a whole batch, so it is given the mean of ours."""

    def __init__(self, job: Record) -> None:
        workload = Workload.of(job["workload"])
        device = torch.device(workload.device)
        self._translator = ctranslate2.Translator(
            job["folder"],
            device.type,
            device_index=device.index or 0,
            compute_type=job["compute_type"],
            intra_threads=workload.threads,
        )
        self._jobs = [[*map(_job, turn)] for turn in workload.built_batches(training=False)]

    def turn(self, number: int) -> Record:
        found = [
            result
            for sources, steps in self._jobs[number]
            for result in self._translator.translate_batch(
                sources,
                beam_size=DECODING.beam,
                length_penalty=DECODING.length_penalty,
                min_decoding_length=steps,
                max_decoding_length=steps,
                max_input_length=0,
            )
        ]
        self._steps = max(len(result.hypotheses[0]) for result in found)
        return {"amount": len(found)}

    def about(self) -> Record:
        name = f"CTranslate2 {ctranslate2.__version__}, {self._translator.compute_type}"
        return {"name": name, "steps": self._steps}


def _job(batch: Batch) -> tuple[list[list[str]], int]:
    sources = [[str(token) for token in row if token != PAD] for row in batch.src.tolist()]
    steps = (endings(batch.src) == EOS).nonzero()[:, 1] + 1
    return sources, round(float(steps.float().mean()))
