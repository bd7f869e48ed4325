"""Engines that change how much context another one reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any

from rapidfuzz import fuzz

from anaphor.annotators import load_annotator
from anaphor.core.chunks import gather
from anaphor.core.documents import Clusters, Document, Passage
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.engines.engine import Engine, windows
from anaphor.engines.mending import mended
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.text.line_checks import line_problem
from anaphor.text.sentences import sentence_spans
from anaphor.text.tokenizers import load_tokenizer

_Place = tuple[int, int]  # a document of a chunk, and a sentence of it

_CHUNK_SENTENCES = 2000
_MOST_JOINED_CHARACTERS = 500  # models of single sentences drop parts of longer texts
_LEAST_LIKENESS = 50  # percent of characters, to the translation alone
_THIRD_PERSON = {"it", "its", "itself", "they", "them", "their", "theirs", "themselves"}


class LimitedContext(Engine):
    """It gives another engine each sentence with just so many earlier ones."""

    def __init__(self, engine: Engine, sentences: int) -> None:
        super().__init__(engine.src, engine.tgt, engine.device)
        self._engine, self.reach = engine, (sentences, min(sentences, engine.reach[1]))
        self.limits, self.is_mended = engine.limits, engine.is_mended

    def translate(self, documents: Iterable[Document]) -> Iterable[str]:
        return self._engine.translate(windows(documents, *self.reach))

    def nbest(self, documents: Iterable[Document]) -> Iterable[Sequence[Translation]]:
        return self._engine.nbest(windows(documents, *self.reach))

    def can(self, method: str) -> bool:
        return self._engine.can(method)

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        return self._engine.score([*windows(documents, *self.reach)])

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        return self._engine.mean_log_probs([*windows(documents, *self.reach)])

    def with_options(self, options: Options) -> Engine:
        engine = self._engine.with_options(replace(options, context=None))
        return type(self)(engine, self.reach[0])

    def check_sentence(self, sentence: str) -> None:
        self._engine.check_sentence(sentence)


class JoinedContext(LimitedContext):
    """Context for a model of single sentences, with no training: it gets them as one text, and
    must go on from the translations that the earlier ones were given.

    That costs quality, so an English sentence gets its context only where one of its pronouns is
    linked into it, and only from the antecedent's sentence on.
    """

    _engine: Any  # it has `continuations`, as the native engine does

    def __init__(self, engine: Engine, sentences: int) -> None:
        super().__init__(engine, sentences)
        self.is_mended = False  # it mends a line itself, before the next one goes on from it

    def translate(self, documents: Iterable[Document]) -> Iterator[str]:
        return (found[0].text for found in self.nbest(documents))

    def nbest(self, documents: Iterable[Document]) -> Iterator[Sequence[Translation]]:
        for chunk in gather(documents, lambda document: len(document.scored), _CHUNK_SENTENCES):
            rounds = self._rounds(chunk)
            alone = self._alone([text for turn in rounds for *_, text in turn.values()])
            found: dict[_Place, Sequence[Translation]] = {}
            for turn in rounds:
                found |= {place: alone[texts[-1]] for place, texts in turn.items()}
                joined = {place: texts for place, texts in turn.items() if len(texts) > 1}
                found |= self._continued(joined, found)
            for row, document in enumerate(chunk):
                yield from (found[row, number] for number in document.scored)

    def _rounds(self, chunk: Sequence[Document]) -> list[dict[_Place, Sequence[str]]]:
        """Return the window of each sentence that is needed, in a later round than its context."""
        places = [(row, n) for row, text in enumerate(chunk) for n in range(text.scored.stop)]
        whole = (Document("", document.src[: document.scored.stop]) for document in chunk)
        read = {
            place: window.src for place, window in zip(places, self.windows(whole), strict=True)
        }
        needed = {(row, n) for row, document in enumerate(chunk) for n in document.scored}
        for place in reversed(places):
            needed.update(_context_of(place, read[place]) if place in needed else ())
        rounds: dict[int, dict[_Place, Sequence[str]]] = {}
        depths: dict[_Place, int] = {}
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

        for document, line in zip(documents, [*mended(self._engine, best, documents)], strict=True):
            if line != lists[document.src[0]][0]:
                lists[document.src[0]] = [line]
        return lists

    def _continued(
        self, joined: Mapping[_Place, Sequence[str]], found: Mapping[_Place, Sequence[Translation]]
    ) -> Iterator[tuple[_Place, list[Translation]]]:
        """Yield the lists of the sentences whose continuations pass the checks."""
        earlier = ((found[p][0].text for p in _context_of(*window)) for window in joined.items())
        texts, starts = [*map(" ".join, joined.values())], [*map(" ".join, earlier)]
        lists = self._engine.continuations(texts, starts) if joined else []
        for ((row, number), sources), rests in zip(joined.items(), lists, strict=True):
            alone, before = (
                found[row, number][0].text,
                (found[row, number - 1][0].text, sources[-2], ""),
            )
            lines = [
                replace(rest, text=_most_like(alone, rest.text, self.tgt or "")) for rest in rests
            ]
            if passed := [
                line
                for line in lines
                if fuzz.ratio(line.text, alone) >= _LEAST_LIKENESS
                and not line_problem(
                    (line.text, sources[-1], ""), self.src or "", self.tgt or "", before
                )
            ]:
                yield (row, number), passed

    def score(self, documents: Sequence[Document]) -> Iterable[float]:
        """As a model of windows does, it scores the context's translation too."""
        texts = ((" ".join(window.src), " ".join(window.tgt)) for window in self.windows(documents))
        return self._engine.score([Document("", [src], [tgt]) for src, tgt in texts])

    def mean_log_probs(self, documents: Sequence[Document]) -> Iterable[float]:
        cause = "a model that reads its context as one text cannot score a sentence apart from it"
        raise AnaphorError(cause, "Do without, or choose another model")

    def windows(self, documents: Iterable[Document]) -> Iterator[Document]:
        for chunk in gather(windows(documents, self.reach[0]), lambda _: 1, _CHUNK_SENTENCES):
            yield from self._narrowed(chunk)

    def _narrowed(self, chunk: Sequence[Document]) -> list[Document]:
        firsts = [0] * len(chunk)
        if base_language(self.src or "") == "en":
            tokenizer = load_tokenizer("en")
            passages = [Passage("", [s.tokens for s in tokenizer.tokenize(e.src)]) for e in chunk]
            clusters = load_annotator("rules", "en", None, "cpu").annotate(passages)
            firsts = [*map(_first_linked, passages, clusters)]
        narrowed = []
        for each, first in zip(chunk, firsts, strict=True):
            while (
                first < each.context and len(" ".join(each.src[first:])) > _MOST_JOINED_CHARACTERS
            ):
                first += 1
            first = first if each.src[-1] else each.context
            src, tgt = each.src[first:], each.tgt[first:]
            narrowed.append(Document(each.id, src, tgt, each.context - first))
        return narrowed


def _context_of(place: _Place, window: Sequence[str]) -> list[_Place]:
    row, number = place
    return [(row, earlier) for earlier in range(number + 1 - len(window), number)]


def _most_like(alone: str, continuation: str, lang: str) -> str:
    """A model may retell its context, or run on. Keep the sentences that match the one alone."""
    spans = sentence_spans(continuation, lang)
    runs = (continuation[a:b] for (a, _), (_, b) in combinations_with_replacement(spans, 2))
    text = max(runs, key=lambda run: fuzz.ratio(run, alone), default="")
    return text[:1].upper() + text[1:] if alone[:1].isupper() else text


def _first_linked(passage: Passage, clusters: Clusters) -> int:
    """Return the earliest sentence that a pronoun of the last one needs, or else the last."""
    owners = [number for number, words in enumerate(passage.sentences) for _ in words]
    words, last = passage.tokens, len(passage.sentences) - 1
    needed = [last]
    for cluster in clusters:
        own = [words[start].lower() for start, _ in cluster if owners[start] == last]
        if own and own[0] in _THIRD_PERSON:
            needed.append(owners[cluster[0][0]])
    return min(needed)
