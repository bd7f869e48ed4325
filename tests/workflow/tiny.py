"""An experiment that trains in seconds."""

SYSTEMS = ["base-sent", "base-doc", "trans-c-embedding", "trans-coref", "trans-coref-rr"]
BUDGET = {"updates": 30, "batch_tokens": 300, "learning_rate": 0.02, "warmup": 5}
TINY = {
    "corpora": {"tiny-en-de": {"synthetic": {"train": 40, "valid": 3, "test": 3, "pronouns": 9}}},
    "systems": SYSTEMS,
    "metrics": ["bleu", "pronoun-accuracy"],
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
    "coreference": {"hidden": 8},
    "warm_start": BUDGET,
    "training": BUDGET,
    "decoding": {"beam": 3},
    "heat_maps": {"passage": ["[=Ann $x^$](1) has [a lamp](2).", "[She](1) likes [it](2)."]},
}
