"""Trans+ENC: coreference as an ordinary second task, from the source alone (Vu et al., eq. 14)."""

from functools import partial

from anaphor.model.coreference import CoreferenceTransformer
from anaphor.systems.system import System

TRANS_ENC = System(
    "Trans+ENC", partial(CoreferenceTransformer, reads_translation=False), explains_clusters=True
)
