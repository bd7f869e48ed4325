"""Training: our update beside fairseq's, and Trans+COREF's beside Base Doc's."""

from dataclasses import replace
from itertools import cycle, islice

from anaphor.bench.setup import Setup, Size
from anaphor.bench.turns import Side, Timings, fastest, speed_ratio, summary, take_turns
from anaphor.bench.workload import SEED, TRAINING, Workload
from anaphor.core.formats import Record
from anaphor.data.batch import Batch
from anaphor.data.batching import epoch_updates
from anaphor.model.precision import trains_in_bf16

_OURS, _FAIRSEQ = "anaphor.bench.sides.ours:Training", "anaphor.bench.sides.fairseq:Training"
_UNIT = "tokens_per_second"


def benchmark_train(setup: Setup, fairseq_python: str) -> Record:
    """Return our rate over fairseq's at each size. The first `ratio` is the least of them."""
    sizes = {name: _against_peer(setup, size, fairseq_python) for name, size in setup.sizes.items()}
    result = setup.report(sizes, "ratio", "bf16_ratio")
    notes = [] if result["bf16_ratio"] else ["bf16 is n/a: this hardware does not have it"]
    return result | {"notes": notes}


def benchmark_coref(setup: Setup) -> Record:
    """Return the time of Trans+COREF's update over Base Doc's. The first `ratio` is the largest
    model's."""
    sizes = {name: _with_coreference(setup, size) for name, size in setup.sizes.items()}
    return {"ratio": [*sizes.values()][-1]["ratio"], **setup.report(sizes)}


def with_updates(workload: Workload, size: Size, repeats: int) -> Workload:
    """Deal the first batches of an epoch: one to warm up, then `size.updates` for each turn."""
    settings = replace(TRAINING, batch_tokens=size.training_tokens)
    updates = epoch_updates(workload.windows(training=True), settings, SEED, 0)
    batches = cycle(batch.tolist() for (batch,) in updates)
    counts = [1, *[size.updates] * repeats]
    return replace(workload, turns=[list(islice(batches, count)) for count in counts])


def model_flops(workload: Workload, batch: Batch) -> int:
    """Count an update's matrix products on real tokens: 2 operations for each multiply-add of
    the forward pass, and twice as many for the backward pass. Causal attention counts half."""
    model, width = workload.model, workload.model.width
    src, tgt = batch.src_real.sum(1), batch.tgt_real.sum(1)
    encoder = src * (4 * width + 2 * model.feed_forward + 2 * src)
    decoder = tgt * (6 * width + 2 * model.feed_forward + tgt + 2 * src) + src * 2 * width
    total = model.encoder_layers * encoder + model.decoder_layers * decoder
    return 6 * width * int((total + tgt * workload.vocabulary).sum())


def _against_peer(setup: Setup, size: Size, fairseq_python: str) -> Record:
    with setup.workload(size) as workload:
        workload = with_updates(workload, size, setup.repeats)
        bf16 = replace(workload, precision="bf16")
        sides = {"ours": Side(_OURS, workload), "peer": Side(_FAIRSEQ, workload, fairseq_python)}
        if trains_in_bf16("auto", setup.device, size.model.width):
            sides["ours_bf16"] = Side(_OURS, bf16)
            if setup.device.type == "cuda":  # on a CPU, fairseq trains only in fp32
                sides["peer_16_bit"] = Side(_FAIRSEQ, bf16, fairseq_python)
        timings = take_turns(sides, setup.repeats, setup.threads)
    result = speed_ratio("ratio", timings["ours"], timings["peer"])
    if "ours_bf16" in timings:
        result |= speed_ratio("bf16_ratio", timings["ours_bf16"], fastest(timings, "peer"))
    return result | _matmul_share(workload, timings["ours"]) | _figures(workload, timings)


def _with_coreference(setup: Setup, size: Size) -> Record:
    mentions = setup.text.mentions(size.merges, setup.window)
    with setup.workload(size) as workload:
        workload = with_updates(workload, replace(size, updates=1), setup.repeats * size.updates)
        sides = {
            "ours": Side(_OURS, replace(workload, mentions=mentions)),
            "peer": Side(_OURS, workload),
        }
        timings = take_turns(sides, len(workload.turns) - 1, setup.threads)
    return speed_ratio("ratio", timings["peer"], timings["ours"]) | _figures(workload, timings)


def _matmul_share(workload: Workload, ours: Timings) -> Record:
    windows, shares = workload.windows(training=True), []
    for number, turn in enumerate(ours.turns, start=1):
        flops = sum(model_flops(workload, windows.batch(rows)) for rows in workload.batches(number))
        shares.append(flops / turn["seconds"] / (ours.about["matmul_gflops"] * 1e9))
    return summary("matmul_share", shares)


def _figures(workload: Workload, timings: dict[str, Timings]) -> Record:
    return {
        "vocabulary": workload.vocabulary,
        "target_tokens": [turn["amount"] for turn in timings["ours"].turns],
        **{
            name: side.report(_UNIT) | {"last_loss": round(side.turns[-1]["loss"], 4)}
            for name, side in timings.items()
        },
    }
