"""The model, batches and learning rates that suit a corpus of a given size, or a backbone."""

from typing import Any

# `further_share` and `further_rate` give each system's updates and learning rate, as shares of the
# warm start's.
_FROM_SCRATCH = {
    "epochs": 20,
    "window": 4,
    "dropout": 0.1,
    "label_smoothing": 0.1,
    "weight_decay": 0,
    "further_share": 1 / 10,
    "further_rate": 1 / 4,
}
# After the experiment `ted-t5`.
_ON_A_BACKBONE = {
    "epochs": 1,
    "window": 2,
    "batch_tokens": 600,
    "learning_rate": 0.001,
    "label_smoothing": 0,
    "weight_decay": 0,
    "hidden": 128,
    "further_share": 1 / 3,
    "further_rate": 1,
}
# Each size, with the number of training sentences that it starts at.
_SIZES = {
    # That of the experiment `chat`. So little text needs more regularising.
    0: {
        "layers": 2,
        "width": 128,
        "heads": 4,
        "feed_forward": 384,
        "hidden": 64,
        "vocabulary": 2750,
        "batch_tokens": 1200,
        "learning_rate": 0.004,
        "dropout": 0.15,
        "weight_decay": 0.05,
    },
    50_000: {
        "layers": 3,
        "width": 256,
        "heads": 4,
        "feed_forward": 1024,
        "hidden": 256,
        "vocabulary": 8000,
        "batch_tokens": 4096,
        "learning_rate": 0.002,
    },
    1_000_000: {
        "layers": 6,
        "width": 512,
        "heads": 8,
        "feed_forward": 2048,
        "hidden": 512,
        "vocabulary": 32_000,
        "batch_tokens": 8192,
        "learning_rate": 0.001,
    },
}


def size_from_scratch(sentences: int) -> dict[str, Any]:
    """Return the template's values for a training set of so many sentences."""
    return {**_FROM_SCRATCH, **_SIZES[max(start for start in _SIZES if start <= sentences)]}


def size_on_backbone(backbone: str, src: str, tgt: str) -> dict[str, Any]:
    """Return the template's values for a pretrained model. It is opened, so a bad one shows now."""
    from anaphor.model.pretrained.convert import convert_backbone

    vocabulary, _ = convert_backbone(backbone, src, tgt)
    shape = (vocabulary.backbone or {})["model"]
    return {
        **_ON_A_BACKBONE,
        "layers": shape["decoder_layers"],
        "width": shape["width"],
        "feed_forward": shape["feed_forward"],
        "vocabulary": len(vocabulary.tgt),
    }
