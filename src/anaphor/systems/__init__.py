"""The systems that anaphor trains, one record each. One with a network of its own has a file here.

Networks are imported only to be built, so that a workflow is planned without torch.
"""

from dataclasses import replace

from anaphor.core.registry import Registry, deferred
from anaphor.systems.system import System

_HEAD = "anaphor.model.coreference:CoreferenceTransformer"

# The translation explains the source's clusters (Vu et al., eq. 11-13).
_TRANS_COREF = System(
    "Trans+COREF",
    deferred(_HEAD, reads_translation=True),
    explains_clusters=True,
    can_rerank=True,
    in_fairseq=True,
)
_RERANKED = replace(_TRANS_COREF, label="Trans+COREF+RR", reranks="trans-coref")
# The same with our aligned head in place of the paper's.
_ALIGNED = System(
    "Trans+COREF, aligned (ours)",
    deferred("anaphor.model.aligned_head:AlignedTransformer"),
    can_rerank=True,
    aligned=True,
    needs_negatives=True,
)
# Transformer-HAN (Wong et al.).
_HAN = System(
    "HAN (next)",
    deferred("anaphor.model.han:HanTransformer"),
    translates_context=False,
    offsets=(1,),
    second_stage=True,
    on_backbone=False,
)

SYSTEMS: Registry[System] = Registry(
    "system",
    {
        "pretrained": System("Pretrained, zero-shot", uses_context=False, trains=False),
        "base-sent": System("Base Sent", uses_context=False, in_fairseq=True),
        "base-doc": System("Base Doc", in_fairseq=True),  # m-to-m windows (Vu et al., section 2.2)
        "hybrid-context": System(
            "Hybrid Context",
            deferred("anaphor.systems.hybrid_context:HybridContextTransformer"),
            on_backbone=False,
        ),
        "g-transformer": System(
            "G-Transformer",
            deferred("anaphor.systems.g_transformer:GTransformer"),
            on_backbone=False,
        ),
        "multi-resolution": System(
            "MultiResolution",
            examples=deferred("anaphor.data.multi_resolution:at_every_resolution"),
        ),
        "codonmt": System(
            "CoDoNMT",
            deferred("anaphor.systems.codonmt:CohesionTransformer"),
            fine_tunes=True,
            reads_cohesion=True,
            on_backbone=False,
        ),
        "trans-c-embedding": System(
            "Trans+C-Embedding",
            deferred("anaphor.systems.trans_c_embedding:ClusterEmbeddingTransformer"),
            reads_clusters=True,
            on_backbone=False,
        ),
        # Coreference as an ordinary second task, from the source alone (Vu et al., eq. 14).
        "trans-enc": System(
            "Trans+ENC", deferred(_HEAD, reads_translation=False), explains_clusters=True
        ),
        "trans-coref": _TRANS_COREF,
        "trans-coref-rr": _RERANKED,
        "trans-coref-beam": replace(_RERANKED, label="Trans+COREF, in the beam", rescores=True),
        "trans-coref-aligned": _ALIGNED,
        "trans-coref-aligned-rr": replace(
            _ALIGNED, label="Trans+COREF+RR, aligned (ours)", reranks="trans-coref-aligned"
        ),
        "base-doc-negatives": System(
            "Base Doc + negatives (ours)",
            deferred("anaphor.systems.base_doc_negatives:ContrastedTransformer"),
            needs_negatives=True,
        ),
        # The control for HAN: the same further updates, and no context.
        "base-sent-continued": System(
            "Base Sent, continued", uses_context=False, second_stage=True
        ),
        "han-next": _HAN,
        "han-prev": replace(_HAN, label="HAN (previous)", offsets=(-1,)),
        "han-both": replace(_HAN, label="HAN (both)", offsets=(-2, -1, 1, 2)),
    },
    System,
)
