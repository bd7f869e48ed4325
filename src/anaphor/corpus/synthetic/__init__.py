"""A synthetic corpus, generated from a seed, in which translation needs the context."""

from anaphor.corpus.synthetic.documents import GoldDocument, generate_documents, generate_gold
from anaphor.corpus.synthetic.language import LANGUAGES
from anaphor.corpus.synthetic.suite import generate_cataphora_suite, generate_suite

__all__ = [
    "LANGUAGES",
    "GoldDocument",
    "generate_cataphora_suite",
    "generate_documents",
    "generate_gold",
    "generate_suite",
]
