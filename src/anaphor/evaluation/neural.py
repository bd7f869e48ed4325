"""What the metrics share that average a pretrained model's score of each segment."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from anaphor.core.errors import AnaphorError
from anaphor.evaluation.metric import Counted, Metric, Preparation, Segments, mean_from_counts

log = logging.getLogger(__name__)


def pretrained_metric(
    label: str, count: Callable[[Segments], Counted], model: str, load: Callable[[str, str], object]
) -> Metric:
    """Make a metric that is the mean of a model's scores. `load` takes a model's name and the
    language. It is tried before any training, which also puts the model in the hub's cache."""

    def prepare(preparation: Preparation, folder: Path) -> None:
        load(preparation.model or model, preparation.lang)

    return Metric(label, mean_from_counts, count, prepare=prepare, model=model, fetch=load)


@contextmanager
def loading(metric: str, model: str) -> Iterator[None]:
    """Turn whatever goes wrong in loading a metric's model into an error that names it."""
    try:
        yield
    except Exception as error:  # the hub, the unpickler and each model class raise their own kinds
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise AnaphorError(
            f"{metric}'s model '{model}' cannot be loaded ({reason})",
            "Check its name and the network, or name a folder that holds it",
        ) from error


def cased(texts: Sequence[str], lowercase: bool) -> list[str]:
    """Return the texts in lower case if that is asked for."""
    return [text.lower() for text in texts] if lowercase else list(texts)


def count_scores(
    scores: ArrayLike, truncated: int, limit: int, metric: str, model: str, settings: str
) -> Counted:
    """Count [score, 1] for each segment, and report the segments that were over `limit`."""
    column = np.asarray(scores, np.float64)
    if not np.isfinite(column).all():
        raise AnaphorError(
            f"{metric}'s model '{model}' gives scores that are not finite", "Fetch it again"
        )
    if truncated:
        log.warning(
            "%d of %d segments are over %s's limit of %d subwords; only their start is scored",
            *(truncated, len(column), metric, limit),
        )
    name = "/".join(Path(model).parts[-2:])  # a hub name stays whole, a long path does not
    return Counted.of_values(column, f"model:{name}|{settings}|truncated:{truncated}")
