"""The systems of the papers and our own, one file each."""

from anaphor.core.registry import Registry
from anaphor.systems.system import System

SYSTEMS: Registry[System] = Registry(
    "system",
    {
        "pretrained": "anaphor.systems.pretrained:PRETRAINED",
        "base-sent": "anaphor.systems.base_sent:BASE_SENT",
        "base-doc": "anaphor.systems.base_doc:BASE_DOC",
        "hybrid-context": "anaphor.systems.hybrid_context:HYBRID_CONTEXT",
        "g-transformer": "anaphor.systems.g_transformer:G_TRANSFORMER",
        "multi-resolution": "anaphor.systems.multi_resolution:MULTI_RESOLUTION",
        "codonmt": "anaphor.systems.codonmt:CODONMT",
        "trans-c-embedding": "anaphor.systems.trans_c_embedding:TRANS_C_EMBEDDING",
        "trans-enc": "anaphor.systems.trans_enc:TRANS_ENC",
        "trans-coref": "anaphor.systems.trans_coref:TRANS_COREF",
        "trans-coref-rr": "anaphor.systems.trans_coref:TRANS_COREF_RR",
        "trans-coref-beam": "anaphor.systems.trans_coref:TRANS_COREF_BEAM",
        "trans-coref-aligned": "anaphor.systems.trans_coref_aligned:TRANS_COREF_ALIGNED",
        "trans-coref-aligned-rr": "anaphor.systems.trans_coref_aligned:TRANS_COREF_ALIGNED_RR",
        "base-doc-negatives": "anaphor.systems.base_doc_negatives:BASE_DOC_NEGATIVES",
        "base-sent-continued": "anaphor.systems.base_sent:BASE_SENT_CONTINUED",
        "han-next": "anaphor.systems.han:HAN_NEXT",
        "han-prev": "anaphor.systems.han:HAN_PREV",
        "han-both": "anaphor.systems.han:HAN_BOTH",
    },
    of=System,
)
