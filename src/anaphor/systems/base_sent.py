"""Base Sent: a Transformer that sees one sentence."""

from anaphor.model.transformer import Transformer
from anaphor.systems.system import System

BASE_SENT = System("Base Sent", Transformer, uses_context=False, in_fairseq=True)

# The control for systems that train on from Base Sent: the same updates, and no context.
BASE_SENT_CONTINUED = System(
    "Base Sent, trained on", Transformer, uses_context=False, second_stage=True
)
