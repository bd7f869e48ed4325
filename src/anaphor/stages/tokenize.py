"""One side of a corpus as words, with their offsets."""

from itertools import chain

from anaphor.corpus.stored import read_documents
from anaphor.text.tokenized import TOKENS
from anaphor.text.tokenizers.registry import load_tokenizer


def tokenize_side(documents: str, side: str, lang: str, tokenizer_name: str, output: str) -> None:
    """Write the sentences of the side "src" or "tgt", each with the offsets of its words."""
    tokenizer = load_tokenizer(lang, tokenizer_name)
    records = (
        {
            "id": document.id,
            "context": document.context,
            "lookahead": document.lookahead,
            **({"speakers": document.speakers} if document.speakers else {}),
            # Flat offsets parse several times faster than pairs.
            "sentences": [
                [sentence.text, list(chain.from_iterable(sentence.offsets))]
                for sentence in tokenizer.tokenize(getattr(document, side))
            ],
        }
        for document in read_documents(documents)
    )
    TOKENS.write_lines(output, records)
