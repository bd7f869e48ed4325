"""MultiResolution (Sun et al. 2022): Base Doc, trained on windows whole and in pieces."""

from anaphor.data.multi_resolution import at_every_resolution
from anaphor.model.transformer import Transformer
from anaphor.systems.system import System

MULTI_RESOLUTION = System("MultiResolution", Transformer, examples=at_every_resolution)
