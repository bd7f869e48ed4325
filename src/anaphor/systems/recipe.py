"""The settings that one training job reads, and no others."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.settings import (
    AlignedSettings,
    BackboneSettings,
    CaseSettings,
    CoreferenceSettings,
    ModelSettings,
    NegativeSettings,
    TrainingEngine,
    TrainingSettings,
    WindowSettings,
)
from anaphor.systems.system import System

_LATER_SETTINGS = ("cases", "frozen_updates", "adam_beta2", "ordinary")


@dataclass(frozen=True)
class Recipe:
    """What a system does not read is left at a fixed value, so changing it retrains nothing."""

    system: str
    seed: int
    window: WindowSettings
    model: ModelSettings
    coreference: CoreferenceSettings
    max_span: int
    training: TrainingSettings
    offsets: tuple[int, ...] = ()
    prune: float = 0.0
    sample: float | None = None
    engine: TrainingEngine = "native"
    backbone: BackboneSettings | None = None  # its shape is stored with its subwords
    negatives: NegativeSettings | None = None
    aligned: AlignedSettings | None = None
    cases: CaseSettings | None = None

    def record(self) -> Record:
        """What a job is known by. Later settings stand in it only if they are used, since one more
        key would make every stored result stale."""
        return asdict(self, dict_factory=_without_unused)

    @property
    def frozen_translator(self) -> str | None:
        """The system whose finished model an aligned head is trained on, if it is trained alone."""
        return self.aligned.translator if self.aligned else None

    @property
    def balances_negatives(self) -> bool:
        """Whether its negatives are weighted so that no pronoun is more often the right one."""
        return not (self.negatives and self.negatives.ordinary)

    def check_offsets(self, offsets: Sequence[int] | None) -> None:
        """Refuse to decode HAN with a context sentence that it was not trained with."""
        if self.offsets and not {*(offsets or ())} <= {*self.offsets}:
            raise AnaphorError(
                f"'{self.system}' is trained with the offsets {list(self.offsets)}, "
                f"and cannot decode with {list(offsets or ())}",
                "Give decoding.offsets some of those, or none",
            )


def why_unsuited(system: System, has_backbone: bool) -> str | None:
    """Return why a system cannot be built with a backbone, or without one, if it cannot."""
    if has_backbone and not system.on_backbone:
        return f"{system.label} cannot be built on a pretrained backbone"
    return None if has_backbone or system.trains else "the experiment names no backbone"


def _without_unused(fields: list[tuple[str, object]]) -> Record:
    return {key: value for key, value in fields if value is not None or key not in _LATER_SETTINGS}
