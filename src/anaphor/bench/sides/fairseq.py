"""fairseq's own Trainer and SequenceGenerator. Its batches are built before it is timed."""

import math

import fairseq
import torch
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks.translation import TranslationTask
from fairseq.trainer import Trainer
from torch import Tensor

from anaphor.bench.sides.base import DecodingSide, TorchSide, endings, force, last_sentence_length
from anaphor.bench.workload import DECODING, SEED, TRAINING
from anaphor.core.formats import Record
from anaphor.data.batch import Batch
from anaphor.fairseq_plugin.network import INTO_FAIRSEQ, OUT_OF_FAIRSEQ, Network, turn_ids
from anaphor.model.weights import Tensors

_NAME = f"fairseq {fairseq.__version__}"


class Training(TorchSide):
    name = _NAME

    def start(self, weights: Tensors) -> None:
        flags = [
            *("--arch=transformer", f"--seed={SEED}", "--distributed-world-size=1"),
            *("--optimizer=adam", "--adam-betas=(0.9, 0.98)", "--adam-eps=1e-9"),
            *("--lr-scheduler=fixed", f"--lr={TRAINING.learning_rate}"),
            "--criterion=label_smoothed_cross_entropy",
            f"--label-smoothing={TRAINING.label_smoothing}",
            f"--max-tokens={TRAINING.batch_tokens}",
            *(["--cpu"] if self.device.type == "cpu" else []),
            *(["--fp16"] if self.workload.precision == "bf16" else []),
        ]
        arguments = options.parse_args_and_arch(options.get_training_parser(), [".", *flags])
        config = convert_namespace_to_omegaconf(arguments)
        model = Network(self.workload.blueprint, weights).module
        task = TranslationTask(config.task, model.encoder.dictionary, model.decoder.dictionary)
        self._trainer = Trainer(config, task, model, task.build_criterion(config.criterion))
        self._trainer.begin_epoch(1)
        self._samples = [
            [*map(_sample, turn)] for turn in self.workload.built_batches(training=True)
        ]

    def work(self, turn: int) -> Record:
        tokens, bits = 0, 0.0
        for sample in self._samples[turn]:
            # There is no log of an update that overflowed in fp16.
            logged = self._trainer.train_step([sample]) or {"loss": 0.0}
            tokens += sample["ntokens"]
            bits += logged["loss"] * sample["ntokens"]
        return {"amount": tokens, "loss": bits * math.log(2) / tokens}


class Decoding(DecodingSide):
    name = _NAME

    def start(self, weights: Tensors) -> None:
        self._model = Network(self.workload.blueprint, weights).module.to(self.device)
        self._model.make_generation_fast_(beamable_mm_beam_size=DECODING.beam, need_attn=False)
        # One copy of the source's keys for all beams. `fairseq-generate` asks that only of BART.
        self._model.decoder.set_beam_size(DECODING.beam)
        self.count_steps_at(self._model.decoder.embed_tokens)
        self._jobs = [
            [self._job(batch.to(self.device)) for batch in turn]
            for turn in self.workload.built_batches(training=False)
        ]

    def translate(self, turn: int) -> list[tuple[int, float]]:
        return [
            (
                last_sentence_length(turn_ids(best["tokens"], OUT_OF_FAIRSEQ).tolist()),
                float(best["score"]),
            )
            for generator, sample in self._jobs[turn]
            for best, *_ in generator(sample)
        ]

    def _job(self, batch: Batch) -> tuple[SequenceGenerator, Record]:
        dictionary, forced = self._model.decoder.dictionary, endings(batch.src)
        generator = SequenceGenerator(
            [self._model],
            dictionary,
            beam_size=DECODING.beam,
            max_len_b=forced.size(1) - 1,
            max_len=forced.size(1),
            min_len=0,
            len_penalty=DECODING.length_penalty,
            search_strategy=_WithEndings(dictionary, turn_ids(forced, INTO_FAIRSEQ)),
        )
        return generator, {"net_input": _source(batch)}


class _WithEndings(BeamSearch):  # type: ignore[misc]
    def __init__(self, dictionary: fairseq.data.Dictionary, forced: Tensor) -> None:
        super().__init__(dictionary)
        self._forced = forced

    def step(
        self, step: int, log_probs: Tensor, scores: Tensor, prefixes: Tensor, windows: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        force(log_probs, self._forced[windows, step], self.pad)
        return super().step(step, log_probs, scores)


def _source(batch: Batch) -> Record:
    return {"src_tokens": turn_ids(batch.src, INTO_FAIRSEQ), "src_lengths": batch.src_real.sum(1)}


def _sample(batch: Batch) -> Record:
    previous = turn_ids(batch.decoder_input * batch.tgt_real, INTO_FAIRSEQ)
    return {
        "id": torch.arange(len(batch.src)),
        "nsentences": len(batch.src),
        "ntokens": int(batch.tgt_real.sum()),
        "net_input": _source(batch) | {"prev_output_tokens": previous},
        "target": turn_ids(batch.tgt, INTO_FAIRSEQ),
    }
