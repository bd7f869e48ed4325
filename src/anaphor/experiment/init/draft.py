"""A first experiment file for a user's own corpus, with a model sized to it."""

import json
import logging
import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any

from anaphor.analysis.cases import CorpusCases
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.core.logs import quietly
from anaphor.corpus.sources import Source
from anaphor.experiment.init.model_size import size_from_scratch, size_on_backbone
from anaphor.experiment.init.splits import Split, documents_of, warn_of_overlap
from anaphor.experiment.init.time_budget import VALIDATIONS, TimeBudget
from anaphor.experiment.schema import Experiment, language_pair
from anaphor.text.tokenizers.registry import default_tokenizer, load_tokenizer

log = logging.getLogger(__name__)

_FEWEST_UPDATES, _MOST_UPDATES = 100, 50_000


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
    stem = re.sub(r"\W+", "-", file.stem).strip("-") or "corpus"
    corpus = "-".join([stem, *(code.lower().replace("-", "_") for code in (src, tgt))])
    src, tgt = language_pair(corpus)
    splits = {name: Split.read(source, src, tgt) for name, source in sources.items()}
    # VnCoreNLP needs Java and a download, so the file names the offline choice.
    tokenizers = {lang: default_tokenizer(lang).replace("vncorenlp", "pyvi") for lang in (src, tgt)}
    for lang, tokenizer in tokenizers.items():
        load_tokenizer(lang, tokenizer)

    systems = [*Experiment.model_fields["systems"].default]
    if base_language(src) != "en":
        systems = ["base-sent", "base-doc"]
    elif backbone:
        systems.remove("trans-c-embedding")
    whole = splits["train"]
    size = size_on_backbone(backbone, src, tgt) if backbone else size_from_scratch(whole.sentences)
    models = sum(not system.endswith("-rr") for system in systems)
    budget = TimeBudget(minutes, size, whole.sentences, models) if minutes else None
    for name, share in (("test", 1), ("valid", 0.5)):
        most = share * budget.test_subwords if budget else math.inf
        if name not in splits:
            splits["train"], splits[name] = splits["train"].hold_out(whole, most)
            log.info(f"held out {splits[name].sentences:,} sentences as the {name} set")
        elif (kept := splits[name].sample(most)).sentences < splits[name].sentences:
            log.warning(
                f"to fit the time, the {name} set keeps {kept.sentences:,} of its "
                f"{splits[name].sentences:,} sentences. Delete its `only` in {file} to have all"
            )
            splits[name] = kept
    for name in ("test", "valid"):  # now that the training set is final
        warn_of_overlap(name, splits[name].source, splits["train"].source, src, tgt)

    folder = file.resolve().parent
    values = {
        **size,
        **_schedule(size, splits, budget),
        **{name: _source_keys(split.source, folder) for name, split in splits.items()},
        "sentences": splits["train"].sentences,
        "tokenizers": tokenizers,
        "systems": systems,
        "metrics": ["bleu", "chrf", *_metrics_of_context(splits["test"], src, tgt)],
        "backbone": os.path.relpath(backbone, folder)
        if backbone and Path(backbone).exists()
        else backbone,
    }
    # JSON is YAML too, in which whatever a path holds stays a path.
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
    parts = "common.yaml", "on_backbone.yaml" if backbone else "from_scratch.yaml"
    template = "".join(Path(__file__).with_name(part).read_text("utf-8") for part in parts)
    return Template(template).substitute(quoted, corpus=corpus, file=json.dumps(file.name))


def _metrics_of_context(test: Split, src: str, tgt: str) -> Iterator[str]:
    """Yield those that the test set supports. `case-accuracy` also gives Table 8 a suite."""
    with suppress(AnaphorError), quietly("anaphor"):  # it knows no cases in these languages
        found = CorpusCases([*documents_of(test.source, src, tgt)], src, tgt)
        if "gender" in found.kinds:
            yield "pronoun-choice"
        if any(found.examples()):
            yield "case-accuracy"


def _schedule(
    size: Mapping[str, Any], splits: Mapping[str, Split], budget: TimeBudget | None
) -> dict[str, Any]:
    """Return how long the warm start is trained, and then each system."""
    needed = size["epochs"] * splits["train"].subwords / size["batch_tokens"]
    updates = int(min(max(round(needed, -2), _FEWEST_UPDATES), _MOST_UPDATES))
    further = max(int(updates * size["further_share"]), _FEWEST_UPDATES)
    if budget:
        held_out = splits["valid"].subwords, splits["test"].subwords
        updates, further = budget.shortened(updates, further, *held_out)
    return {
        "updates": updates,
        "warmup": updates // 10,
        "validate_every": math.ceil(updates / (VALIDATIONS if budget else 10)),
        "further_updates": further,
        "further_warmup": further // 10,
        "further_learning_rate": size["learning_rate"] * size["further_rate"],
    }


def _source_keys(source: Source, folder: Path) -> dict[str, Any]:
    files = [os.path.relpath(str(path), folder) for path in source.files]
    return {key: value for key, value in (vars(source) | {"files": files}).items() if value}
