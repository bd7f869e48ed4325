"""Base Doc: the same Transformer on m-to-m windows (Vu et al., section 2.2)."""

from anaphor.model.transformer import Transformer
from anaphor.systems.system import System

BASE_DOC = System("Base Doc", Transformer, in_fairseq=True)
