"""One side of a corpus as words, with their offsets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from anaphor.core.chunks import gather
from anaphor.core.documents import Passage, Sentence, Span
from anaphor.core.formats import Format, Record
from anaphor.core.settings import WindowSettings
from anaphor.corpus.windows import cut_windows

TOKENS = Format("tokens", 1)

_CHUNK_SENTENCES = 2000


@dataclass(frozen=True)
class TokenizedDocument:
    """One language of a `Document`, whose other fields it shares."""

    id: str
    sentences: Sequence[Sentence]
    context: int = 0
    lookahead: int = 0
    speakers: Sequence[str] = ()

    @property
    def scored(self) -> range:
        """The sentences that are not just context."""
        return range(self.context, len(self.sentences) - self.lookahead)

    def windows(self, settings: WindowSettings) -> list[Span]:
        """Return the run of sentences in the window of each scored one."""
        return cut_windows(len(self.sentences), self.scored, settings)

    def passage(self, start: int = 0, end: int | None = None) -> Passage:
        """Return some sentences as an annotator reads them."""
        tokens = [sentence.tokens for sentence in self.sentences[start:end]]
        return Passage(self.id, tokens, self.speakers[start:end])


def read_tokens(path: str, shard: int = 0, shards: int = 1) -> Iterator[TokenizedDocument]:
    """Yield every document, or every `shards`-th from number `shard` on."""
    return map(_document, islice(TOKENS.read_lines(path), shard, None, shards))


def in_chunks(documents: Iterable[TokenizedDocument]) -> Iterator[list[TokenizedDocument]]:
    """Group documents: enough for batched work to pay, few enough for memory to stay flat."""
    return gather(documents, lambda document: len(document.sentences), _CHUNK_SENTENCES)


def _document(record: Record) -> TokenizedDocument:
    sentences = [
        Sentence(text, list(zip(flat[::2], flat[1::2], strict=True)))
        for text, flat in record["sentences"]
    ]
    edges = record["context"], record.get("lookahead", 0)
    return TokenizedDocument(record["id"], sentences, *edges, record.get("speakers", ()))
