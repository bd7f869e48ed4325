"""Translating documents in a conversation, where the context is the earlier turns."""

import copy
import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import language_name
from anaphor.engines.engine import Engine, windows
from anaphor.engines.llm.prompt import DEFAULT_TEMPLATE, Prompt, read_template
from anaphor.engines.llm.replies import read_reply
from anaphor.engines.options import Options
from anaphor.engines.translation import Fault, Translation

Message = dict[str, str]

_CHUNK_SENTENCES = 500

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """A conversation whose last turn asks for a translation."""

    messages: list[Message]
    source: str  # what the last of them asks to translate
    is_document: bool = False  # then each line of the source needs a line of its own
    room: int = 0  # tokens for thoughts, beside those for the translation

    @property
    def lines(self) -> list[str]:
        """The sources that each need a line of the reply."""
        return self.source.split("\n") if self.is_document else [self.source]


class ChatEngine(Engine):
    """A subclass answers requests. By default each sentence is asked alone."""

    reach = (0, 0)
    takes: tuple[str, ...] = ("prompt", "request", "whole_documents")  # beside every engine's
    room_to_think = 8192  # tokens

    def __init__(self, options: Options, device: str) -> None:
        src, tgt = options.src or "en", options.tgt
        if not tgt:
            raise AnaphorError("an LLM must be told the language", "Give it, as in --tgt de")
        super().__init__(src, tgt, device)
        self.options = options
        template = read_template(options.prompt) if options.prompt else DEFAULT_TEMPLATE
        self.prompt = Prompt(template, src, tgt)
        for code in (src, tgt):
            if len(language_name(code)) <= 3:
                log.warning("the prompt calls the language '%s'; its English name is clearer", code)

    def replies(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """Give each request its replies, the best first."""
        raise NotImplementedError

    def lines(self, reply: Translation, request: Request) -> list[Translation]:
        """Return the translation that a reply holds for each line of its request."""
        return read_reply(reply, request.lines, self.prompt.src, self.prompt.tgt)

    def nbest(self, documents: Iterable[Document]) -> Iterator[list[Translation]]:
        """It counts failed requests and remarks, and warns of them at the end."""
        faults: Counter[Fault | None] = Counter()
        remarks: list[str] = []
        translate = self._at_once if self.options.whole_documents else self._turn_by_turn
        for chunk in gather(documents, lambda document: len(document.scored), _CHUNK_SENTENCES):
            for found in translate(chunk):
                faults[found[0].fault] += 1
                remarks += filter(None, [found[0].remark])
                yield found
        if remarks:
            told = "remarks were left out of %d of the replies, such as %r"
            log.warning(told, len(remarks), remarks[0][:80])
        if listed := ", ".join(f"{count:,} {fault}" for fault, count in faults.items() if fault):
            log.warning("of %s translations: %s", f"{faults.total():,}", listed)

    def with_options(self, options: Options) -> Engine:
        options.allow_only(f"the engine {type(self).__name__}", *self.takes)
        changed = copy.copy(self)
        changed.options = options
        if options.context is not None:
            changed.reach = options.context, 0
        return changed

    def windows(self, documents: Iterable[Document]) -> Iterable[Document]:
        if self.options.whole_documents:
            return windows(documents, sys.maxsize, sys.maxsize)
        return super().windows(documents)

    def request(self, document: Document, number: int, earlier: Mapping[int, str]) -> Request:
        """`earlier` has translations by sentence. An empty one would teach the model silence."""
        messages = []
        for place in range(max(0, number - self.reach[0]), number):
            if earlier.get(place):
                messages.append({"role": "user", "content": self.prompt.ask(document.src[place])})
                messages.append({"role": "assistant", "content": earlier[place]})
        source = document.src[number]
        return Request([*messages, {"role": "user", "content": self.prompt.ask(source)}], source)

    def _answers(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """A tight limit ends a reply that loops. One that reaches it may have been thinking."""
        found = self.replies(requests)
        cut = [n for n, (best, *_) in enumerate(found) if best.fault == "cut at the token limit"]
        if cut and self.room_to_think:
            again = self.replies([replace(requests[n], room=self.room_to_think) for n in cut])
            for number, replies in zip(cut, again, strict=True):
                found[number] = replies
        return found

    def _turn_by_turn(self, chunk: Sequence[Document]) -> Iterator[list[Translation]]:
        """A sentence waits for those before it, so a round takes one from each document."""
        rounds: dict[int, list[tuple[int, int]]] = {}
        for place, document in enumerate(chunk):
            first = max(0, document.context - self.reach[0])
            for number in range(first, document.scored.stop):
                rounds.setdefault(number - first if self.reach[0] else 0, []).append(
                    (place, number)
                )
        found: dict[tuple[int, int], list[Translation]] = {}
        best: list[dict[int, str]] = [{} for _ in chunk]
        for places in rounds.values():
            asked = [(place, number) for place, number in places if chunk[place].src[number]]
            requests = [self.request(chunk[place], number, best[place]) for place, number in asked]
            for key, request, replies in zip(asked, requests, self._answers(requests), strict=True):
                found[key] = [self.lines(reply, request)[0] for reply in replies]
                best[key[0]][key[1]] = found[key][0].text
        for place, document in enumerate(chunk):
            yield from (found.get((place, number), [Translation("")]) for number in document.scored)

    def _at_once(self, chunk: Sequence[Document]) -> Iterator[list[Translation]]:
        texts = [
            "\n".join(text.replace("\n", " ") for text in document.src if text and document.scored)
            for document in chunk
        ]
        requests = [
            replace(self.request(Document("", [text]), 0, {}), is_document=True)
            for text in filter(None, texts)
        ]
        found = map(self.lines, (best for best, *_ in self._answers(requests)), requests)
        for document, text in zip(chunk, texts, strict=True):
            asked = (number for number, source in enumerate(document.src) if source)
            lines = dict(zip(asked, next(found), strict=True)) if text else {}
            yield from ([lines.get(number, Translation(""))] for number in document.scored)
