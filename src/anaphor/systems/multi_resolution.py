"""MultiResolution (Sun et al. 2022): Base Doc, trained on windows whole and in pieces."""

from anaphor.model.transformer import Transformer
from anaphor.systems.system import System
from anaphor.training.resolutions import at_every_resolution

MULTI_RESOLUTION = System("MultiResolution", Transformer, examples=at_every_resolution)
