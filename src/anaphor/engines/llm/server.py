"""Any server that speaks OpenAI's chat protocol."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.formats import Format
from anaphor.engines.llm.chat import ChatEngine, Request
from anaphor.engines.llm.replies import as_one_line
from anaphor.engines.options import Options
from anaphor.engines.translation import PASSING_FAULTS, Fault, Translation

REPLY = Format("reply", 1)
CACHE = Path(".cache/replies")

_AT_ONCE = 8
_SHORTEST_SECRET = 10
_RETRIES = 6  # the client waits as long as the server asks, or else ever longer
_FAULTS: dict[str, Fault] = {
    "length": "cut at the token limit",
    "error": "broken off",
    "abort": "broken off",
}


class ServerEngine(ChatEngine):
    def __init__(self, options: Options) -> None:
        super().__init__(options, "cpu")
        url = options.server or ""
        if not re.fullmatch(r"https?://([^\s/@?:]+|\[[\w:]+\])(:\d{1,5})?(/[^\s@?]*)?", url):
            raise AnaphorError(
                "the server is not a plain http or https address",
                "Write it like http://localhost:8000/v1, and put any key in OPENAI_API_KEY",
            )
        self._openai = require("openai", install_extra("server"))
        self._url = url.rstrip("/")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise AnaphorError("OPENAI_API_KEY holds an odd character", "Set it without quotes")
        # The client insists on a key, though a local server needs none.
        given = {"base_url": self._url, "api_key": self._key or "none", "max_retries": _RETRIES}
        self._client = self._openai.OpenAI(**given)

    def replies(self, requests: Sequence[Request]) -> list[list[Translation]]:
        bodies = [json.dumps(self._body(each)) for each in requests]
        distinct, pool = list(dict.fromkeys(bodies)), ThreadPoolExecutor(_AT_ONCE)
        try:
            found = dict(zip(distinct, pool.map(self._cached, distinct), strict=True))
        finally:  # those under way are paid for, and so are kept
            pool.shutdown(cancel_futures=True)
        return [[found[each]] for each in bodies]

    def _body(self, request: Request) -> dict[str, Any]:
        limit = len(request.source.encode()) + 64  # a token takes about four bytes
        sampling = {"temperature": 0, "max_tokens": limit}
        return {"model": self.options.model, "messages": request.messages, **sampling}

    def _cached(self, body: str) -> Translation:
        key = f"{self._url} {body}{self.options.repeat or ''}"
        path = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
        if path.exists():
            return Translation(**REPLY.read(path))
        reply = self._ask(json.loads(body))
        if reply.fault not in PASSING_FAULTS:
            REPLY.write(path, {"text": reply.text, "score": reply.score, "fault": reply.fault})
        return reply

    def _without_key(self, text: str) -> str:
        """A server may quote the key, and an error's body is shown with escapes."""
        forms = json.dumps(self._key)[1:-1], repr(self._key)[1:-1], self._key
        return re.sub("|".join(map(re.escape, forms)), "…", text) if self._key else text

    def _ask(self, body: dict[str, Any]) -> Translation:
        try:
            answer = self._client.chat.completions.create(**body)
        except self._openai.APIError as error:
            if error.code == "content_filter":
                return Translation("", fault="refused")
            cause = str(error)
            if isinstance(error, self._openai.APIStatusError):  # its text may lack the reason
                cause = f"status {error.status_code}: {error.body}"
            cause = " ".join(self._without_key(cause).split())
            cure = "Check the address, the model and OPENAI_API_KEY. The replies so far are kept"
            raise AnaphorError(f"the request failed ({cause:.300})", cure, self._url) from None
        if not getattr(answer, "choices", None):
            cure = "Check the address, which mostly ends in /v1"
            raise AnaphorError("the answer is no chat completion", cure, self._url)
        choice = answer.choices[0]
        if getattr(choice.message, "refusal", None) or choice.finish_reason == "content_filter":
            return Translation("", fault="refused")
        content: Any = getattr(choice.message, "content", None) or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        if len(self._key) >= _SHORTEST_SECRET:  # a local server's dummy may be a word of the text
            content = self._without_key(content)
        text = content.encode(errors="ignore").decode()  # it may end in the middle of a character
        is_empty = not as_one_line(text, "")
        return Translation(
            text, fault=_FAULTS.get(choice.finish_reason, "empty" if is_empty else None)
        )
