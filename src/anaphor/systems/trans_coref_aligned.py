"""Trans+COREF with our aligned head in place of the paper's. Neither system is in the paper."""

from dataclasses import replace

from anaphor.model.aligned_head import AlignedTransformer
from anaphor.systems.system import System

TRANS_COREF_ALIGNED = System(
    "Trans+COREF, aligned (ours)",
    AlignedTransformer,
    can_rerank=True,
    aligned=True,
    needs_negatives=True,
)
TRANS_COREF_ALIGNED_RR = replace(
    TRANS_COREF_ALIGNED, label="Trans+COREF+RR, aligned (ours)", reranks="trans-coref-aligned"
)
