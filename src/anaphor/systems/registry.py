"""The systems that anaphor trains, one record each. One with a network of its own has a file here.

Networks are imported only to be built, so that a workflow is planned without torch.
"""

from dataclasses import replace
from operator import methodcaller

from anaphor.core.registry import Registry, deferred
from anaphor.systems.system import System

_HEAD = "anaphor.model.coreference:CoreferenceTransformer"

# The translation explains the source's clusters (Vu et al., eq. 11-13).
_TRANS_COREF = System(
    "Trans+COREF",
    deferred(_HEAD, reads_translation=True),
    clusters="translation-head",
    in_fairseq=True,
    about="Base Doc with a second task: finding, from source and translation, which words corefer.",
)
_RERANKED = replace(
    _TRANS_COREF,
    label="Trans+COREF+RR",
    reranks="trans-coref",
    about="Chooses among the best translations of Trans+COREF by its coreference score.",
)
# The same with our aligned head in place of the paper's.
_ALIGNED = System(
    "Trans+COREF, aligned (ours)",
    deferred("anaphor.model.aligned_head:AlignedTransformer"),
    clusters="aligned-head",
    about="Its second task sees how each mention was translated, and learns from wrong pronouns.",
)
# Transformer-HAN (Wong et al.).
_HAN = System(
    "HAN (next)",
    deferred("anaphor.model.han:HanTransformer"),
    offsets=(1,),
    start="second-stage",
    about="Base Sent, trained on with attention to the source sentences that its name gives.",
)

SYSTEMS: Registry[System] = Registry(
    "system",
    {
        "pretrained": System(
            "Pretrained, zero-shot",
            uses_context=False,
            start="zero-shot",
            about="The pretrained model as it came, one sentence at a time.",
        ),
        "base-sent": System(
            "Base Sent",
            uses_context=False,
            in_fairseq=True,
            about="Translates each sentence alone.",
        ),
        # m-to-m windows (Vu et al., section 2.2).
        "base-doc": System(
            "Base Doc",
            in_fairseq=True,
            about="Translates a window of several sentences, and keeps the current one.",
        ),
        "hybrid-context": System(
            "Hybrid Context",
            deferred("anaphor.systems.hybrid_context:HybridContextTransformer"),
            about="Mixes attention within a sentence with attention between sentences.",
            on_backbone=False,
        ),
        "g-transformer": System(
            "G-Transformer",
            deferred("anaphor.systems.g_transformer:GTransformer"),
            about="Attends within each sentence, and to the whole window only in its top layers.",
            on_backbone=False,
        ),
        "multi-resolution": System(
            "MultiResolution",
            examples=deferred("anaphor.data.multi_resolution:at_every_resolution"),
            about="Base Doc, trained on each window whole and in ever smaller parts.",
        ),
        "codonmt": System(
            "CoDoNMT",
            deferred("anaphor.systems.codonmt:CohesionTransformer"),
            about="Attends across sentences only between related words.",
            start="trained",
            clusters="cohesion",
            on_backbone=False,
        ),
        "trans-c-embedding": System(
            "Trans+C-Embedding",
            deferred("anaphor.systems.trans_c_embedding:ClusterEmbeddingTransformer"),
            about="Base Doc, told in its input which words corefer.",
            clusters="input",
            on_backbone=False,
        ),
        # Coreference as an ordinary second task, from the source alone (Vu et al., eq. 14).
        "trans-enc": System(
            "Trans+ENC",
            deferred(_HEAD, reads_translation=False),
            clusters="source-head",
            about="Base Doc with a second task: finding, from the source, which words corefer.",
        ),
        "trans-coref": _TRANS_COREF,
        "trans-coref-rr": _RERANKED,
        # The control that tells coreference from any second task.
        "trans-coref-shuffled": replace(
            _TRANS_COREF,
            label="Trans+COREF, shuffled clusters",
            examples=methodcaller("with_shuffled_clusters"),
            in_fairseq=False,
            clusters="shuffled-head",
            about="Trans+COREF, trained on clusters whose mentions are moved to random words.",
        ),
        "trans-coref-beam": replace(
            _RERANKED,
            label="Trans+COREF, in the beam",
            rescores=True,
            about="Trans+COREF, with its coreference score used during the search.",
        ),
        "trans-coref-aligned": _ALIGNED,
        "trans-coref-aligned-rr": replace(
            _ALIGNED,
            label="Trans+COREF+RR, aligned (ours)",
            reranks="trans-coref-aligned",
            about="Chooses among the best translations by the aligned coreference score.",
        ),
        "base-doc-negatives": System(
            "Base Doc + negatives (ours)",
            deferred("anaphor.systems.base_doc_negatives:ContrastedTransformer"),
            about="Base Doc, also trained to prefer a reference to a copy with a wrong pronoun.",
            clusters="negatives",
        ),
        # The control for HAN: the same further updates, and no context.
        "base-sent-continued": System(
            "Base Sent, continued",
            uses_context=False,
            start="second-stage",
            about="Base Sent with HAN's further updates, and no context.",
        ),
        "han-next": _HAN,
        "han-prev": replace(_HAN, label="HAN (previous)", offsets=(-1,)),
        "han-both": replace(_HAN, label="HAN (both)", offsets=(-2, -1, 1, 2)),
    },
    System,
)
