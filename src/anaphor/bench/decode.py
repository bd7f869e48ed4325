"""Beam search: ours beside fairseq's and CTranslate2's, and our two modes beside each other."""

import importlib.util
import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from anaphor.bench.setup import Setup, Size
from anaphor.bench.turns import Side, Timings, fastest, speed_ratio, take_turns
from anaphor.bench.workload import DECODING, Workload
from anaphor.core.errors import AnaphorError, install_extra
from anaphor.core.formats import Record
from anaphor.data.batching import batches_by_length
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.engines.ctranslate2.conversion import Quantization, export_network
from anaphor.model.precision import has_bf16
from anaphor.model.transformer import Transformer
from anaphor.model.weights import WEIGHTS, load_tensors, set_weights

_OURS, _FAIRSEQ = "anaphor.bench.sides.ours:Decoding", "anaphor.bench.sides.fairseq:Decoding"
_UNIT = "sentences_per_second"
_WARM_UP_WINDOWS = 4
_DOCUMENTS_IN_FULL = 25
_DOCUMENT_SENTENCES = range(6, 13)


def benchmark_decode(setup: Setup, fairseq_python: str) -> Record:
    """Return our rate over each peer's at each size. The first ratios are the least of them."""
    notes = ["the weights are random, and each sentence is made one subword longer than its source"]
    has_ctranslate2 = importlib.util.find_spec("ctranslate2") is not None
    if not has_ctranslate2:
        notes.append(f"CTranslate2 is n/a: it is not installed. {install_extra('export')}")
    sizes = {}
    for name, size in setup.sizes.items():
        with setup.workload(size, never_ending=True) as workload:
            batched = with_middle_batch(workload, size, setup.repeats)
            sizes[name] = _against_peers(setup, batched, fairseq_python, has_ctranslate2)
            if size.documents and setup.window > 1:
                sizes[name] |= _prefix_against_window(setup, batched, size.documents)
    result = setup.report(sizes, "ratio", "best_ratio", "prefix_ratio")
    if not result["prefix_ratio"]:
        notes.append("the prefix mode is n/a: it is timed at the small size, on windows")
    return result | {"beam": DECODING.beam, "notes": notes}


def with_middle_batch(workload: Workload, size: Size, repeats: int) -> Workload:
    """Batch the whole text as `translate` would, and give each turn the batch of middle length."""
    lengths = workload.windows(training=False).lengths
    batches = batches_by_length(lengths * DECODING.beam, size.decoding_tokens)
    warm_up, middle = batches[-1][:_WARM_UP_WINDOWS].tolist(), batches[len(batches) // 2].tolist()
    return replace(workload, turns=[[warm_up], *[[middle]] * repeats])


def _against_peers(
    setup: Setup, workload: Workload, fairseq_python: str, has_ctranslate2: bool
) -> Record:
    sides = {"ours": Side(_OURS, workload), "peer": Side(_FAIRSEQ, workload, fairseq_python)}
    if has_bf16(setup.device):
        sides["ours_bf16"] = Side(_OURS, replace(workload, precision="bf16"))
    if has_ctranslate2:
        sides["ctranslate2_fp32"] = _exported(workload, "float32")
        sides["ctranslate2_int8"] = _exported(workload, "int8")
    timings = take_turns(sides, setup.repeats, setup.threads)
    result = speed_ratio("ratio", timings["ours"], timings["peer"])
    best = fastest(timings, "ours")
    result |= speed_ratio("best_ratio", best, timings["peer"])
    if has_ctranslate2:
        for name in ("ctranslate2_fp32", "ctranslate2_int8"):
            result |= speed_ratio(f"{name}_ratio", timings["ours"], timings[name])
        result |= speed_ratio("best_ctranslate2_ratio", best, fastest(timings, "ctranslate2"))
    return {
        **result,
        "vocabulary": workload.vocabulary,
        "windows": timings["ours"].turns[0]["amount"],
        **_same_work(timings["ours"], timings["peer"]),
        **{name: side.report(_UNIT) for name, side in timings.items()},
    }


def _same_work(ours: Timings, peer: Timings) -> Record:
    """Refuse a comparison of unequal work. Scores may differ, where rounding decides a near tie."""
    for a, b in zip(ours.turns, peer.turns, strict=True):
        if (a["steps"], a["lengths"]) != (b["steps"], b["lengths"]):
            raise AnaphorError(
                f"we wrote {sum(a['lengths'])} subwords in {a['steps']} steps, "
                f"and the peer {sum(b['lengths'])} in {b['steps']}",
                "This is a fault of the benchmark; please report it",
            )
    gaps = np.abs(np.subtract(a["scores"], b["scores"]))
    return {"steps": a["steps"], "largest_score_gap": float(f"{gaps.max():.2g}")}


def _prefix_against_window(setup: Setup, workload: Workload, documents: int) -> Record:
    windows = workload.windows(training=False)
    whole = np.split(np.arange(len(windows)), np.flatnonzero(windows.first == windows.current))
    chosen = [document for document in whole if len(document) in _DOCUMENT_SENTENCES][:documents]
    warm_up, together = chosen[0][:2].tolist(), np.concatenate(chosen).tolist()
    # The window mode's batches do not depend on one another, so an even sample of them will do.
    batches = batches_by_length(windows.lengths[together] * DECODING.beam, BATCH_TOKENS)
    every = min(math.ceil(len(chosen) / _DOCUMENTS_IN_FULL), len(batches))
    sampled = [np.take(together, batch).tolist() for batch in batches[every // 2 :: every]]

    prefix = replace(workload, mode="prefix", turns=[[warm_up], *[[together]] * setup.repeats])
    window = replace(workload, mode="window", turns=[[warm_up], *[sampled] * setup.repeats])
    sides = {"prefix_mode": Side(_OURS, prefix), "window_mode": Side(_OURS, window)}
    timings = take_turns(sides, setup.repeats, setup.threads)
    return {
        **speed_ratio("prefix_ratio", timings["prefix_mode"], timings["window_mode"]),
        "documents": len(chosen),
        "sentences": len(together),
        **{name: side.report(_UNIT) for name, side in timings.items()},
    }


def _exported(workload: Workload, quantization: Quantization) -> Side:
    model, folder = Transformer(workload.blueprint), Path(workload.weights).with_name(quantization)
    set_weights(model, load_tensors(workload.weights, WEIGHTS)[0])
    export_network(model, folder, quantization)
    job = {"workload": workload, "folder": str(folder), "compute_type": quantization}
    return Side("anaphor.bench.sides.ctranslate2:Decoding", job)
