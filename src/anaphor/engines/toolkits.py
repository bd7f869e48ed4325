"""What trains a run's model, as the setting `engine` names it.

Either way, the model folder is the native engine's. A toolkit's code is imported only when it is
called, so that a workflow is planned without torch.
"""

from collections.abc import Callable
from dataclasses import dataclass

from anaphor.core.registry import deferred
from anaphor.core.settings import TrainingEngine


@dataclass(frozen=True)
class Toolkit:
    """How a toolkit is called, in which conda environment, and what it cannot do."""

    train: Callable[..., None]  # takes a `TrainingJob`
    environment: str = "core"
    is_distributed: bool = True  # it can train one model on several GPUs
    lacks: tuple[str, ...] = ()  # features of a run, as `RunResolver` names them


TOOLKITS: dict[TrainingEngine, Toolkit] = {
    "native": Toolkit(deferred("anaphor.engines.native.training:train_natively")),
    # The toolkit of Vu et al.
    "fairseq": Toolkit(
        deferred("anaphor.engines.fairseq.training:train_with_fairseq"),
        environment="fairseq",
        is_distributed=False,
        lacks=(
            "backbone",
            "window.sentence_aware",
            "aligned.translator",
            "training.context_discount",
            "training.coword_dropout",
            "cases",
            "decoding.mode: prefix",
            "trans-coref-beam",
        ),
    ),
}
