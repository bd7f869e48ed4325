"""Base Sent: a Transformer that sees one sentence."""

from anaphor.model.transformer import Transformer
from anaphor.systems.system import System

BASE_SENT = System("Base Sent", Transformer, uses_context=False)
