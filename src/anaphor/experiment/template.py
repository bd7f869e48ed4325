"""A first experiment file for a user's own corpus, with a model sized to it."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

import yaml

from anaphor.core.languages import base_language
from anaphor.corpus.sources import Source, read_source
from anaphor.experiment.schema import Experiment, language_pair
from anaphor.text.tokenizers import default_tokenizer, load_tokenizer

_CHARACTERS_IN_A_SUBWORD = 4
_EPOCHS = 20
_FEWEST_UPDATES, _MOST_UPDATES = 100, 50_000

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


def draft_experiment(file: Path, src: str, tgt: str, splits: Mapping[str, Sequence[str]]) -> str:
    """Return the text of an experiment. Every split is read, so bad input shows now."""
    name = re.sub(r"\W+", "-", file.stem).strip("-") or "corpus"
    pair = [code.lower().replace("-", "_") for code in (src, tgt)]
    corpus = "-".join([name, *pair])
    src, tgt = language_pair(corpus)
    # A file that holds both sides may be named for each.
    files = {split: list(dict.fromkeys(paths)) for split, paths in splits.items()}
    sentences, characters = {split: _count(paths, src, tgt) for split, paths in files.items()}[
        "train"
    ]
    # VnCoreNLP needs Java and a download, so the file names the offline choice.
    tokenizers = {lang: default_tokenizer(lang).replace("vncorenlp", "pyvi") for lang in pair}
    for lang, tokenizer in tokenizers.items():
        load_tokenizer(lang, tokenizer)

    size = _SIZES[max(start for start in _SIZES if start <= sentences)]
    needed = _EPOCHS * characters / _CHARACTERS_IN_A_SUBWORD / size["batch_tokens"]
    updates = _rounded_up(min(max(needed, _FEWEST_UPDATES), _MOST_UPDATES))
    further = max(updates // 10, _FEWEST_UPDATES)
    all_systems = Experiment.model_fields["systems"].default
    folder = file.resolve().parent
    values = {
        "heads": max(4, size["width"] // 64),
        "feed_forward": 4 * size["width"],
        "dropout": 0.1,
        "weight_decay": 0,
        "hidden": size["width"],
        **size,
        "further_updates": further,
        "further_warmup": further // 10,
        "further_learning_rate": size["learning_rate"] / 4,
        "updates": updates,
        "warmup": updates // 10,
        "corpus": corpus,
        "file": file.name,
        "sentences": sentences,
        "tokenizers": tokenizers,
        "systems": all_systems if base_language(src) == "en" else ["base-sent", "base-doc"],
        **{
            split: [os.path.relpath(path, folder) for path in paths]
            for split, paths in files.items()
        },
    }
    quoted = {key: _inline_yaml(value) for key, value in values.items()}
    return Template(Path(__file__).with_suffix(".yaml").read_text("utf-8")).substitute(quoted)


def _rounded_up(number: float) -> int:
    """2,752 becomes 3,000, and 12,000 becomes 15,000."""
    step = 10 ** int(math.log10(number)) // 2
    return math.ceil(number / step) * step


def _inline_yaml(value: object) -> str:
    """Quoted where need be, so that whatever a path holds stays a path."""
    listed = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=math.inf)
    return listed.strip()[1:-1]


def _count(paths: Sequence[str], src: str, tgt: str) -> tuple[int, int]:
    sentences = characters = 0
    for document in read_source(Source(tuple(paths)), paths, src, tgt):
        sentences += len(document.tgt)
        characters += sum(map(len, document.tgt))
    return sentences, characters
