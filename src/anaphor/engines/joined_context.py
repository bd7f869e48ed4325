"""Context for a model of single sentences, which is given several as one text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

from rapidfuzz import fuzz

from anaphor.annotators.rules.annotator import RulesAnnotator
from anaphor.core.chunks import gather
from anaphor.core.documents import Document, Passage
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.engines.context import LimitedContext
from anaphor.engines.engine import Engine, windows
from anaphor.engines.mending import mended
from anaphor.engines.translation import Translation
from anaphor.text.language_files import pronoun_lists
from anaphor.text.line_checks import line_problem
from anaphor.text.sentences import sentence_spans
from anaphor.text.tokenizers.registry import Tokenizer, load_tokenizer

Place = tuple[int, int]  # a document of a chunk, and a sentence of it
Lists = Mapping[Place, Sequence[Translation]]

_CHUNK_SENTENCES = 2000
_MOST_JOINED_CHARACTERS = 500  # models of single sentences drop parts of longer texts
_LEAST_LIKENESS = 50  # percent of characters, to the translation alone
_THIRD_PERSON = {word for person in ("it", "they") for word in pronoun_lists("en")[person]}


class JoinedContext(LimitedContext):
    """The model must go on from the translations that the earlier sentences were given.

    That costs quality, so an English sentence gets its context only where one of its pronouns is
    linked into it, and only from the antecedent's sentence on.
    """

    _engine: Any  # it has `continuations`, as the native engine does

    def __init__(self, engine: Engine, sentences: int) -> None:
        super().__init__(engine, sentences)
        self.is_mended = False  # it mends a line itself, before the next one goes on from it
        self._rules = RulesAnnotator()

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        """It loads spaCy, which a trained reranker does without."""
        return load_tokenizer("en")

    def translate(self, documents: Iterable[Document]) -> Iterator[str]:
        return (found[0].text for found in self.nbest(documents))

    def nbest(self, documents: Iterable[Document]) -> Iterator[Sequence[Translation]]:
        """Translate each sentence alone, and then look again at those that need their context."""
        for chunk in gather(documents, lambda document: len(document.scored), _CHUNK_SENTENCES):
            rounds = self._rounds(chunk)
            alone = self._alone([text for turn in rounds for *_, text in turn.values()])
            found: dict[Place, Sequence[Translation]] = {}
            for turn in rounds:
                found |= {place: alone[texts[-1]] for place, texts in turn.items()}
                if joined := {place: texts for place, texts in turn.items() if len(texts) > 1}:
                    found |= self._in_context(joined, found)
            for row, document in enumerate(chunk):
                yield from (found[row, number] for number in document.scored)

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        """As a model of windows does, it scores the context's translation too."""
        return self._joined_scores(self.windows(documents))

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        cause = "a model that reads its context as one text cannot score a sentence apart from it"
        raise AnaphorError(cause, "Do without, or choose another model")

    def windows(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Give each scored sentence with only the context that it needs, and that fits."""
        for window in windows(documents, self.reach[0]):
            first = self._first_needed(window.src) if window.src[-1] else window.context
            while (
                first < window.context
                and len(" ".join(window.src[first:])) > _MOST_JOINED_CHARACTERS
            ):
                first += 1
            yield Document(
                window.id, window.src[first:], window.tgt[first:], window.context - first
            )

    def _joined_scores(self, given: Iterable[Document]) -> Iterable[float]:
        texts = [Document("", [" ".join(window.src)], [" ".join(window.tgt)]) for window in given]
        return self._engine.score(texts)

    def _rounds(self, chunk: Sequence[Document]) -> list[dict[Place, Sequence[str]]]:
        """Return the window of each sentence that is needed, in a later round than its context."""
        places = [(row, n) for row, text in enumerate(chunk) for n in range(text.scored.stop)]
        whole = (Document("", document.src[: document.scored.stop]) for document in chunk)
        read = {
            place: window.src for place, window in zip(places, self.windows(whole), strict=True)
        }
        needed = {(row, n) for row, document in enumerate(chunk) for n in document.scored}
        for place in reversed(places):
            needed.update(_context_of(place, read[place]) if place in needed else ())
        rounds: dict[int, dict[Place, Sequence[str]]] = {}
        depths: dict[Place, int] = {}
        for place in sorted(needed):
            depths[place] = max((depths[p] + 1 for p in _context_of(place, read[place])), default=0)
            rounds.setdefault(depths[place], {})[place] = read[place]
        return [*rounds.values()]

    def _alone(self, texts: Sequence[str]) -> dict[str, Sequence[Translation]]:
        documents = [Document("", [text]) for text in dict.fromkeys(texts)]
        lists: dict[str, Sequence[Translation]] = {}

        def best(asked: Iterable[Document]) -> Iterator[Translation]:
            asked = [*asked]
            for document, found in zip(asked, self._engine.nbest(asked), strict=True):
                yield lists.setdefault(document.src[0], found)[0]

        lines = mended(self._engine, best, documents) if self._engine.is_mended else best(documents)
        for document, line in zip(documents, [*lines], strict=True):
            if line != lists[document.src[0]][0]:
                lists[document.src[0]] = [line]
        return lists

    def _in_context(
        self, sources: Mapping[Place, Sequence[str]], found: Lists
    ) -> Iterator[tuple[Place, list[Translation]]]:
        """Yield the lists of the sentences whose continuations pass the checks."""
        src, tgt = self.src or "", self.tgt or ""
        starts = [" ".join(earlier_lines(place, texts, found)) for place, texts in sources.items()]
        lists = self._engine.continuations([*map(" ".join, sources.values())], starts)
        for ((row, number), texts), rests in zip(sources.items(), lists, strict=True):
            alone = found[row, number][0].text
            before = found[row, number - 1][0].text, texts[-2], ""
            lines = [replace(rest, text=_most_like(alone, rest.text, tgt)) for rest in rests]
            if passed := [
                line
                for line in lines
                if fuzz.ratio(line.text, alone) >= _LEAST_LIKENESS
                and not line_problem((line.text, texts[-1], ""), src, tgt, before)
            ]:
                yield (row, number), passed

    def _first_needed(self, sentences: Sequence[str]) -> int:
        """Return the earliest sentence that a pronoun of the last one needs, or else the last."""
        if base_language(self.src or "") != "en":
            return 0
        passage, sentence_of = self._passage(sentences)
        words, last = passage.tokens, len(sentences) - 1
        needed = [last]
        for cluster in self._rules.entities(passage).clusters():
            in_last = [words[start].lower() for start, _ in cluster if sentence_of[start] == last]
            if in_last and in_last[0] in _THIRD_PERSON:
                needed.append(sentence_of[cluster[0][0]])
        return min(needed)

    def _passage(self, sentences: Sequence[str]) -> tuple[Passage, list[int]]:
        """Return English sentences as the annotator reads them, and the sentence of each token."""
        tokens = [sentence.tokens for sentence in self._tokenizer.tokenize(sentences)]
        return Passage("", tokens), [number for number, words in enumerate(tokens) for _ in words]


def earlier_lines(place: Place, window: Sequence[str], found: Lists) -> list[str]:
    """Return the translations that the context in a sentence's window was given."""
    return [found[earlier][0].text for earlier in _context_of(place, window)]


def _context_of(place: Place, window: Sequence[str]) -> list[Place]:
    row, number = place
    return [(row, earlier) for earlier in range(number + 1 - len(window), number)]


def _most_like(alone: str, continuation: str, lang: str) -> str:
    """A model may retell its context, or run on. Keep the sentences that match the one alone."""
    spans = sentence_spans(continuation, lang)
    runs = (continuation[a:b] for (a, _), (_, b) in combinations_with_replacement(spans, 2))
    text = max(runs, key=lambda run: fuzz.ratio(run, alone), default="")
    return text[:1].upper() + text[1:] if alone[:1].isupper() else text
