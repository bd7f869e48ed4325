"""What a pretrained model cannot take as it is, and the way round that."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, tee

from anaphor.core.documents import Document
from anaphor.core.languages import UNSPACED, base_language
from anaphor.engines.translation import Translation, mean_score
from anaphor.text.sentences import Paragraph
from anaphor.text.stand_ins import StandIns


@dataclass(frozen=True)
class Limits:
    """`as_read` gives what its subwords leave of a character. A model that has only ever seen
    `single_sentences` drops some of a line that has several."""

    src: str
    tgt: str
    as_read: Callable[[str], str]
    single_sentences: bool

    def around(
        self,
        translate: Callable[[Iterable[Document]], Iterator[Translation]],
        documents: Iterable[Document],
    ) -> Iterator[Translation]:
        """Give `translate` text that it can read, and yield a translation of each scored line."""
        given, kept = tee((text, [*map(self._prepared, text.src)]) for text in documents)
        found = translate(_readable(document, lines) for document, lines in given)
        for document, lines in kept:
            for paragraph, sentences in (lines[number] for number in document.scored):
                written = [*islice(found, len(sentences))]
                restored = [a.restore(b.text) for a, b in zip(sentences, written, strict=True)]
                (text,) = paragraph.refilled([text for text, _ in restored], self.tgt)
                lost = tuple(item for _, missing in restored for item in missing)
                yield Translation(text, mean_score(written), lost)
        next(found, None)  # its warnings come at its end

    def _prepared(self, line: str) -> tuple[Paragraph, list[StandIns]]:
        paragraph = Paragraph([line], self.src, whole=not self.single_sentences)
        has_spaces = base_language(self.src) not in UNSPACED
        sentences = paragraph.sentences or [""]
        return paragraph, [StandIns(sentence, self.as_read, has_spaces) for sentence in sentences]


def _readable(document: Document, lines: list[tuple[Paragraph, list[StandIns]]]) -> Document:
    sizes = [len(sentences) for _, sentences in lines]
    speakers = (
        name for name, size in zip(document.speakers, sizes, strict=False) for _ in range(size)
    )
    return Document(
        document.id,
        [sentence.text for _, sentences in lines for sentence in sentences],
        context=sum(sizes[: document.context]),
        lookahead=sum(sizes[document.scored.stop :]),
        speakers=[*speakers],
    )
