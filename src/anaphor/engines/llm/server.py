"""An LLM on a server, whose good replies are cached."""

import hashlib
import json
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

from anaphor.core.formats import Format, Record
from anaphor.engines.llm.chat import ChatEngine, Message, Request
from anaphor.engines.llm.client import Client
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.text.line_checks import line_problem

REPLY = Format("reply", 2)  # 1 has no `prompt_tokens`, and may have a `fault`
CACHE = Path(".cache/replies")

_AT_ONCE = 8
# OpenAI and Ollama read the first, and llama.cpp and vLLM the second.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


class ServerEngine(ChatEngine):
    """It sends several requests at once, and equal ones only once."""

    def __init__(self, options: Options) -> None:
        super().__init__(options, "cpu")
        self._client = Client(options.server or "")
        self._prompt_tokens: dict[int, int] = {}  # by the hash of a conversation

    def replies(self, requests: Sequence[Request]) -> list[list[Translation]]:
        paths = [*map(self._path, requests)]
        distinct = dict(zip(paths, requests, strict=True))
        with ThreadPool(_AT_ONCE) as pool:  # unlike an executor's, its threads hold up no exit
            found = dict(pool.imap_unordered(lambda a: (a[0], self._reply(*a)), distinct.items()))
        return [[found[path]] for path in paths]

    def _fields(self, request: Request) -> tuple[Record, Record]:
        """Return what is asked, and our own settings, which the user's replace."""
        limit = len(request.source.encode()) + 64  # a token takes about four bytes
        asked = {"model": self.options.model, "messages": request.messages}
        return asked | (self.options.request or {}), {"temperature": 0, "max_tokens": limit}

    def _path(self, request: Request) -> Path:
        """It does not depend on the room for thoughts, or on the fields that the server takes."""
        asked, settings = self._fields(request)
        key = (
            f"{self._client.url} {json.dumps(asked | settings | asked)}{self.options.repeat or ''}"
        )
        return CACHE / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def _reply(self, path: Path, request: Request) -> Translation:
        if path.exists():
            stored = REPLY.read(path)
            reply = Translation(stored["text"], fault=stored.get("fault"))
            if self._is_good(reply, request):
                self._client.has_answered = True
                self._has_read_all(request.messages, stored.get("prompt_tokens", 0))
                return reply
        asked, settings = self._fields(request)
        wishes = _NO_THINKING | {"max_tokens": settings.pop("max_tokens") + request.room} | settings
        reply, tokens = self._client.ask(asked, wishes)
        if not self._has_read_all(request.messages, tokens):
            self._client.warn(
                "the server has read only a part of some requests, so they lack context. "
                "Lengthen its context (for Ollama, OLLAMA_CONTEXT_LENGTH), or give less"
            )
        elif self._is_good(reply, request):
            REPLY.write(path, {"text": reply.text, "prompt_tokens": tokens})
        return reply

    def _is_good(self, reply: Translation, request: Request) -> bool:
        """A whole document is not paid for again because a few of its lines fail a check."""
        lines = self.lines(reply, request)
        if {line.fault for line in lines} - {None, "perhaps on the wrong line"}:
            return False
        failed = sum(
            line_problem((line.text, source, ""), self.prompt.src, self.prompt.tgt) is not None
            for line, source in zip(lines, request.lines, strict=True)
        )
        return 2 * failed < len(lines)

    def _has_read_all(self, messages: Sequence[Message], tokens: int) -> bool:
        """Ollama drops the oldest turns of a conversation that is too long, and does not say so.

        A conversation has at least the tokens of the one that it continues, and one for each
        further word.
        """
        texts = tuple(message["content"] for message in messages)
        known = self._prompt_tokens.get(hash(texts[:-2]), 0)
        least = known + sum(len(text.split()) for text in (texts[-2:] if known else texts))
        self._prompt_tokens[hash(texts)] = max(tokens, least)
        return not 0 < tokens < least
