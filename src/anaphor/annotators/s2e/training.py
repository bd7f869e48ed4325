"""Training an `s2e` model on CoNLL files."""

import logging
import random
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn

from anaphor.annotators.chunks import annotate_in_chunks
from anaphor.annotators.conll.documents import ConllDocument, read_conll
from anaphor.annotators.conll.files import Paths
from anaphor.annotators.conll.metrics import coreference_counts, coreference_scores
from anaphor.annotators.s2e.examples import Example, even_parts
from anaphor.annotators.s2e.head import CHUNK_WORDS
from anaphor.annotators.s2e.model import SETTINGS_FILE, S2EModel
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.core.atomic import atomic_folder
from anaphor.core.documents import Clusters, Passage
from anaphor.core.errors import AnaphorError
from anaphor.model.hardware import choose_device
from anaphor.model.span_scorer import cluster_log_prob, mention_loss
from anaphor.model.speed.process import keep_few_kernels

Encode = Callable[[tuple[str, ...]], Tensor]
Step = tuple[Example, int, int]  # an example, and the words of it that one update reads

# Short steps are cheap and many; whole documents teach the long links.
_STEP_WORDS = (256, 512, 512, CHUNK_WORDS)
_WARM_UP = 0.05
_SCALE_SAMPLE = 32

logger = logging.getLogger(__name__)


def train_s2e(
    settings: S2ESettings,
    train_files: Paths,
    valid_files: Paths,
    output_folder: str | Path,
    device: str,
) -> float:
    """Leave the epoch with the best validation CoNLL F1 in `output_folder`, and return that F1."""
    keep_few_kernels()
    hardware = choose_device(device)
    _check_replaceable(Path(output_folder))
    train, valid = _read(train_files, "training"), _read(valid_files, "validation")
    _report_data(train, valid, settings.max_span)
    examples = [
        whole.part(*span)
        for whole in map(Example.of, train)
        for span in even_parts(len(whole.words), CHUNK_WORDS)
    ]
    torch.manual_seed(settings.seed)
    chance = random.Random(settings.seed)
    model = S2EModel.untrained(settings).to(hardware).eval()
    encode = _encoding(model, hardware)
    with torch.no_grad():
        sample = chance.sample(examples, min(_SCALE_SAMPLE, len(examples)))
        model.head.standardize(torch.cat([encode(example.words) for example in sample]))

    optimizer = _optimizer(model)
    best = -1.0
    for epoch in range(settings.epochs):
        loss = _train_epoch(model, encode, optimizer, _shuffled_steps(examples, chance), epoch)
        score = _validate(model, encode, valid)
        logger.info("s2e epoch %d: loss %.3f, validation CoNLL F1 %.1f", epoch + 1, loss, score)
        if score > best:
            best = score
            with atomic_folder(output_folder) as scratch:
                model.save(scratch)
    return best


def _check_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder / SETTINGS_FILE).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise AnaphorError("this exists, and is not an s2e model", "Name a new folder", folder)


def _read(files: Paths, role: str) -> list[ConllDocument]:
    documents = list(read_conll(files))
    if not any(len(cluster) > 1 for document in documents for cluster in document.clusters):
        raise AnaphorError(
            f"the {len(documents)} {role} document(s) hold no coreference link",
            "Name CoNLL files that have gold clusters",
        )
    return documents


def _report_data(train: list[ConllDocument], valid: list[ConllDocument], max_span: int) -> None:
    spans = [span for document in train for cluster in document.clusters for span in cluster]
    too_long = sum(end - start > max_span for start, end in spans)
    logger.info(
        "s2e trains on %d documents; %d of their %d mentions are over max_span and left out",
        *(len(train), too_long, len(spans)),
    )
    seen = {tuple(document.passage.tokens) for document in train}
    if leaked := sum(tuple(document.passage.tokens) in seen for document in valid):
        logger.warning("%d validation document(s) are among the training documents", leaked)


def _encoding(model: S2EModel, device: torch.device) -> Encode:
    """Return what gives a text's states. A frozen encoder's are kept, at two bytes a number."""
    if model.settings.encoder_learning_rate:
        return lambda words: model.encoder([words])[0]
    model.encoder.requires_grad_(False)
    kept = cache(lambda words: model.encoder([words])[0].to("cpu", torch.float16))
    return lambda words: kept(words).to(device, torch.float32)


def _optimizer(model: S2EModel) -> torch.optim.Optimizer:
    groups = [
        {"params": part.parameters(), "peak": rate}
        for part, rate in (
            (model.head, model.settings.learning_rate),
            (model.encoder, model.settings.encoder_learning_rate),
        )
        if rate
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _shuffled_steps(examples: list[Example], chance: random.Random) -> list[Step]:
    steps = [
        (example, start, end)
        for example in examples
        for start, end in even_parts(len(example.words), chance.choice(_STEP_WORDS))
    ]
    chance.shuffle(steps)
    return steps


def _train_epoch(
    model: S2EModel, encode: Encode, optimizer: torch.optim.Optimizer, steps: list[Step], epoch: int
) -> float:
    """Return the mean loss for each word."""
    tunes_encoder = bool(model.settings.encoder_learning_rate)
    model.head.train()
    model.encoder.train(tunes_encoder)
    total = 0.0
    for index, (example, start, end) in enumerate(steps):
        progress = (epoch + (index + 0.5) / len(steps)) / model.settings.epochs
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        part = example.part(start, end)
        states = encode(part.words) if tunes_encoder else encode(example.words)[start:end]
        links, mentions = model.head([part.words], [states]), part.mentions.to(states.device)
        loss = mention_loss(links, mentions) - cluster_log_prob(links, mentions).sum()
        if not loss.isfinite():
            raise AnaphorError(
                f"the loss is {loss.item()} in epoch {epoch + 1}, at '{' '.join(part.words[:8])}'",
                "Lower the learning rates",
            )
        optimizer.zero_grad()
        (loss / len(part.words)).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        total += loss.item()
    return total / sum(end - start for _, start, end in steps)


@torch.no_grad()
def _validate(model: S2EModel, encode: Encode, documents: list[ConllDocument]) -> float:
    def annotate(chunks: Sequence[Passage]) -> list[Clusters]:
        texts = [tuple(chunk.tokens) for chunk in chunks]
        return [model.head.clusters([text], [encode(text)])[0] for text in texts]

    model.eval()
    found = annotate_in_chunks(annotate, [document.passage for document in documents], CHUNK_WORDS)
    keys = (document.clusters for document in documents)
    return coreference_scores(map(coreference_counts, keys, found)).conll
