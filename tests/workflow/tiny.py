"""An experiment that trains in seconds."""

import csv

SYSTEMS = ["base-sent", "base-doc", "trans-c-embedding", "trans-coref", "trans-coref-rr"]
BUDGET = {"updates": 30, "batch_tokens": 300, "learning_rate": 0.02, "warmup": 5}
TINY = {
    "corpora": {
        "tiny-en-de": {
            "synthetic": {"train": 40, "valid": 3, "test": 3, "held_out": 8, "pronouns": 9}
        }
    },
    "systems": SYSTEMS,
    "metrics": ["bleu", "pronoun-accuracy"],
    "metric_models": {"crc": None},
    "targets": {
        "table6": {"values": [1, 4]},
        "table9": {"values": [0, 0.5]},
        "figure3": {"values": [2, 4]},
        "figure4": {"values": [3, 5]},
        "figure5": {"values": [3, 5]},
        "figure6": {"values": [0.5]},
    },
    "subwords": {"merges": 400},
    "annotation": {"shards": 2},
    "model": {
        "encoder_layers": 1,
        "decoder_layers": 1,
        "width": 32,
        "heads": 2,
        "feed_forward": 32,
        "norm": "pre",
    },
    "coreference": {"hidden": 8, "frozen_updates": 10},
    "warm_start": BUDGET,
    "training": BUDGET,
    "decoding": {"beam": 3, "max_length_ratio": 1.5, "max_length_extra": 4},
    "heat_maps": {"passage": ["[=Ann $x^$](1) has [a lamp](2).", "[She](1) likes [it](2)."]},
}


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))
