"""A trained run on a prepared split: its N-best lists, made in parts that a kill does not lose."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np
import torch

from anaphor.core.digests import checksums
from anaphor.core.formats import Record
from anaphor.core.progress import counted
from anaphor.core.resumable import in_parts
from anaphor.core.settings import DecodingSettings
from anaphor.data.arrays import Integers, read_arrays
from anaphor.data.windows import WindowSet
from anaphor.decoding.beta import read_beta
from anaphor.decoding.inference import translate_windows
from anaphor.decoding.nbest import Candidate, warn_of_shortened, write_nbest
from anaphor.model.memory import halving
from anaphor.model.transformer import Transformer
from anaphor.systems.datasets import windows_of
from anaphor.systems.networks import load_model
from anaphor.systems.recipe import Recipe
from anaphor.systems.registry import SYSTEMS
from anaphor.text.subwords import Vocabulary

_PART_WINDOWS = 2000

# Gives a record for each of some windows.
Work = Callable[[WindowSet], list[Record]]


def decode_split(
    recipe: Recipe,
    settings: DecodingSettings,
    inputs: Mapping[str, str],
    output: str,
    device: torch.device,
) -> None:
    """`inputs` has `weights`, `subwords`, `text`, `mentions` if the system uses them, and `beta`
    if it rescores the beam."""
    vocabulary, model, windows = open_run(recipe, inputs, device, settings)
    explain, detokenize = explains(recipe, inputs), vocabulary.tgt.decode
    beta = read_beta(inputs["beta"]) if "beta" in inputs else None

    def search(some: WindowSet) -> list[list[Candidate]]:
        if recipe.engine == "fairseq":
            from anaphor.engines.fairseq.training import translate_with_fairseq

            return translate_with_fairseq(model, recipe, some, settings, detokenize, explain)
        return translate_windows(
            model, some, settings, detokenize, explain=explain, beta=beta, varied=True
        )

    def translate(some: WindowSet) -> list[Record]:
        return [{"found": [*map(vars, candidates)]} for candidates in search(some)]

    with resumably(translate, device, windows, recipe, settings, inputs, output) as records:
        write_nbest(output, ([Candidate(**fields) for fields in line["found"]] for line in records))


def explains(recipe: Recipe, inputs: Mapping[str, str]) -> bool:
    """Whether a job is given mentions for a head's sake, and not as its model's input."""
    return "mentions" in inputs and not SYSTEMS[recipe.system].needs_input_clusters


def open_run(
    recipe: Recipe,
    inputs: Mapping[str, str],
    device: torch.device,
    settings: DecodingSettings | None = None,
) -> tuple[Vocabulary, Transformer, WindowSet]:
    """Load a run's vocabulary and model, and the windows of the split that `inputs` names."""
    vocabulary = Vocabulary.load(inputs["subwords"])
    mentions = read_arrays(inputs["mentions"]) if "mentions" in inputs else None
    windows = windows_of(recipe, read_arrays(inputs["text"]), mentions, decoding=settings)
    return vocabulary, load_model(recipe, vocabulary, inputs["weights"], device), windows


def cut_parts(documents: Integers, least: int) -> Iterator[Integers]:
    """Yield the windows of each part, given the document of each window.

    A part ends with the document of its `least`-th window, or at twice `least` if that is sooner.
    """
    start = 0
    while start < len(documents):
        last = documents[min(start + least, len(documents)) - 1]
        end = min(int(np.searchsorted(documents, last, side="right")), start + 2 * least)
        yield np.arange(start, end)
        start = end


@contextmanager
def resumably(
    work: Work,
    device: torch.device,
    windows: WindowSet,
    recipe: Recipe,
    settings: DecodingSettings,
    inputs: Mapping[str, str],
    output: str,
) -> Iterator[Iterator[Record]]:
    """Yield the record that `work` gives for each window. Parts are kept until the block ends."""
    warn_of_shortened(windows.shortened, len(windows), windows.max_tokens)
    documents = np.cumsum(read_arrays(inputs["text"])["positions"] == 0)[windows.current]
    # The prefix mode fills a batch with one window of each document, so it wants many at once.
    # So do a GPU's large batches.
    least = _PART_WINDOWS * (10 if settings.mode == "prefix" or device.type == "cuda" else 1)
    origin = {"recipe": recipe.record(), "decoding": asdict(settings), "part": least}
    parts = map(windows.select, cut_parts(documents, least))

    def within_memory(part: WindowSet) -> list[Record]:
        def in_turn(pieces: Sequence[Integers]) -> list[Record]:
            return [record for chosen in pieces for record in work(part.select(chosen))]

        return halving(in_turn, [np.arange(len(part))], part, device)

    with in_parts(output, origin | checksums(inputs), parts, within_memory) as records:
        yield counted(records, output, len(windows), "windows")
