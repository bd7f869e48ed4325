"""A first experiment file for a user's own corpus, with a model sized to it."""

from __future__ import annotations

import json
import logging
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from anaphor.core.languages import base_language
from anaphor.core.logs import quietly
from anaphor.corpus.sources import Source
from anaphor.experiment.init.splits import Split, warn_of_overlap
from anaphor.experiment.init.time_budget import Budget
from anaphor.experiment.schema import Experiment, language_pair
from anaphor.text.tokenizers import default_tokenizer, load_tokenizer

log = logging.getLogger(__name__)

_FEWEST_UPDATES, _MOST_UPDATES = 100, 50_000
_FEWEST_HURRIED_UPDATES = 20
_HURRIED_VALIDATIONS = 3  # of the warm start

# Those of the experiment `ted-t5`.
_ON_A_BACKBONE = {
    "epochs": 1,
    "window": 2,
    "batch_tokens": 600,
    "learning_rate": 0.001,
    "label_smoothing": 0,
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
        "merges": 2750,
        "batch_tokens": 1200,
        "learning_rate": 0.004,
        "feed_forward": 384,
        "dropout": 0.15,
        "weight_decay": 0.05,
        "hidden": 64,
    },
    50_000: {
        "layers": 3,
        "width": 256,
        "merges": 8000,
        "batch_tokens": 4096,
        "learning_rate": 0.002,
    },
    1_000_000: {
        "layers": 6,
        "width": 512,
        "merges": 32_000,
        "batch_tokens": 8192,
        "learning_rate": 0.001,
    },
}


def draft_experiment(
    file: Path,
    src: str,
    tgt: str,
    sources: Mapping[str, Source],
    backbone: str | None = None,
    minutes: float | None = None,
) -> str:
    """Return the text of an experiment. Every split is read, so bad input shows now. One that
    `sources` lacks is taken out of `train`."""
    name = re.sub(r"\W+", "-", file.stem).strip("-") or "corpus"
    corpus = "-".join([name, *(code.lower().replace("-", "_") for code in (src, tgt))])
    src, tgt = language_pair(corpus)
    splits = {split: Split.read(source, src, tgt) for split, source in sources.items()}
    # VnCoreNLP needs Java and a download, so the file names the offline choice.
    tokenizers = {lang: default_tokenizer(lang).replace("vncorenlp", "pyvi") for lang in (src, tgt)}
    for lang, tokenizer in tokenizers.items():
        load_tokenizer(lang, tokenizer)

    systems = [*Experiment.model_fields["systems"].default]
    if base_language(src) != "en":
        systems = ["base-sent", "base-doc"]
    elif backbone:
        systems.remove("trans-c-embedding")
    models, whole = sum(not each.endswith("-rr") for each in systems), splits["train"]
    size = _size(whole.sentences, backbone, src, tgt)
    shape = {key: size[key] for key in ("layers", "width", "feed_forward", "vocabulary")}
    budget = Budget.of(minutes, shape, whole.sentences, models) if minutes else None
    for split, share in (("test", 1), ("valid", 0.5)):
        if split not in splits:
            most = share * budget.most_held_out if budget else math.inf
            splits["train"], splits[split] = splits["train"].hold_out(whole, most)
            log.info(f"held out {splits[split].sentences:,} sentences as the {split} set")
    with quietly("anaphor.corpus"):
        for split in ("valid", "test"):
            warn_of_overlap(split, splits[split], splits["train"], src, tgt)

    folder = file.resolve().parent
    values = {
        **size,
        **_schedule(size, splits, budget),
        **{split: _source_keys(each.source, folder) for split, each in splits.items()},
        "sentences": splits["train"].sentences,
        "tokenizers": tokenizers,
        "systems": systems,
        "backbone": os.path.relpath(backbone, folder)
        if backbone and Path(backbone).exists()
        else backbone,
    }
    # JSON is YAML too, in which whatever a path holds stays a path.
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
    parts = "common.yaml", "on_backbone.yaml" if backbone else "from_scratch.yaml"
    template = "".join(Path(__file__).with_name(part).read_text("utf-8") for part in parts)
    return Template(template).substitute(quoted, corpus=corpus, file=json.dumps(file.name))


def _size(sentences: int, backbone: str | None, src: str, tgt: str) -> dict[str, Any]:
    if backbone:
        from anaphor.model.pretrained import convert_backbone

        vocabulary, _ = convert_backbone(backbone, src, tgt)
        own = (vocabulary.backbone or {})["model"]
        shape = {key: own[key] for key in ("width", "feed_forward")}
        shape |= {"layers": own["decoder_layers"], "vocabulary": len(vocabulary.tgt)}
        return {"weight_decay": 0, **_ON_A_BACKBONE, **shape}
    size = _SIZES[max(start for start in _SIZES if start <= sentences)]
    return {
        "epochs": 20,
        "window": 4,
        "heads": max(4, size["width"] // 64),
        "feed_forward": 4 * size["width"],
        "vocabulary": size["merges"],
        "dropout": 0.1,
        "label_smoothing": 0.1,
        "weight_decay": 0,
        "hidden": size["width"],
        "further_share": 1 / 10,
        "further_rate": 1 / 4,
        **size,
    }


def _schedule(
    size: Mapping[str, Any], splits: Mapping[str, Split], budget: Budget | None
) -> dict[str, Any]:
    """A budget can only shorten the training, since more epochs would overfit."""
    needed = size["epochs"] * splits["train"].subwords / size["batch_tokens"]
    updates = _rounded_up(min(max(needed, _FEWEST_UPDATES), _MOST_UPDATES))
    further, validations = max(int(updates * size["further_share"]), _FEWEST_UPDATES), 10
    if budget:
        held_out = splits["valid"].subwords, splits["test"].subwords
        subwords = budget.for_training(*held_out, _HURRIED_VALIDATIONS + budget.models)
        share = subwords / size["batch_tokens"] / (updates + budget.models * further)
        if share * further < _FEWEST_HURRIED_UPDATES:
            log.warning("this machine needs longer than that for even the shortest useful run")
        if share < 1:
            updates, further = (
                max(int(share * each), _FEWEST_HURRIED_UPDATES) for each in (updates, further)
            )
            validations = _HURRIED_VALIDATIONS
    return {
        "updates": updates,
        "warmup": updates // 10,
        "validate_every": math.ceil(updates / validations),
        "further_updates": further,
        "further_warmup": further // 10,
        "further_learning_rate": size["learning_rate"] * size["further_rate"],
    }


def _source_keys(source: Source, folder: Path) -> dict[str, Any]:
    files = [os.path.relpath(str(path), folder) for path in source.files]
    return {key: value for key, value in (vars(source) | {"files": files}).items() if value}


def _rounded_up(number: float) -> int:
    """2,752 becomes 3,000, and 12,000 becomes 15,000."""
    step = 10 ** int(math.log10(number)) // 2
    return math.ceil(number / step) * step
