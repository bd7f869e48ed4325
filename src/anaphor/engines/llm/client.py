"""Asking any server that speaks OpenAI's chat protocol, in a way that it accepts."""

import json
import logging
import os
import re
from contextlib import suppress
from typing import Any

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.formats import Record
from anaphor.engines.translation import Fault, Translation

_SHORTEST_SECRET = 10
_RETRIES = 6  # OpenAI's library waits as long as the server asks, or else ever longer
_MOST_FAILURES = 8  # in a row; then it is not the sentences' fault
_OF_EVERY_REQUEST = (401, 404, 429)  # the key, the address or model, and the quota
_FAULTS: dict[str, Fault] = {
    "length": "cut at the token limit",
    "error": "broken off",
    "abort": "broken off",
    "content_filter": "refused",
}

log = logging.getLogger(__name__)


class Client:
    """One server. It remembers which fields that refuses, and how many requests have failed."""

    def __init__(self, url: str) -> None:
        if not re.fullmatch(r"https?://([^\s/@?:]+|\[[\w:]+\])(:\d{1,5})?(/[^\s@?]*)?", url):
            raise AnaphorError(
                "the server is not a plain http or https address",
                "Write it like http://localhost:8000/v1, and put any key in OPENAI_API_KEY",
            )
        self._openai = require("openai", install_extra("server"))
        self.url = url.rstrip("/")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise AnaphorError("OPENAI_API_KEY holds an odd character", "Set it without quotes")
        # The library insists on a key, though a local server needs none.
        given = {"base_url": self.url, "api_key": self._key or "none", "max_retries": _RETRIES}
        self._chat = self._openai.OpenAI(**given).chat.completions
        self._unwanted: set[str] = set()
        self._warnings: set[str] = set()
        self._failures = 0
        self.has_answered = False

    def ask(self, fields: Record, wishes: Record) -> tuple[Translation, int]:
        """Return the reply, and how many tokens the server has read, or 0.

        `wishes` are further fields. Where the server objects to one, it is asked without it, and
        if that helps it is never sent again. A field that is None is left out.
        """
        wishes = {k: v for k, v in wishes.items() if k not in self._unwanted and k not in fields}
        unwanted = set()
        while True:
            try:
                answer = self._post({k: v for k, v in (wishes | fields).items() if v is not None})
                break
            except self._openai.APIStatusError as error:
                cause = f"status {error.status_code}: {error.body}"
                if error.status_code in _OF_EVERY_REQUEST:
                    raise self._error(cause) from None
                named = (name for name in wishes if re.search(name.replace("_", "."), cause))
                if name := next(named, None):
                    unwanted.add(name)
                    del wishes[name]
                elif error.status_code >= 500:
                    return self._failed("broken off", cause), 0
                elif not wishes.pop("max_tokens", None):  # with it, a long text may not fit
                    return self._failed("refused", cause), 0
            except self._openai.APIConnectionError as error:
                if not self.has_answered:
                    raise self._error(str(error.__cause__ or error)) from None
                return self._failed("broken off", str(error)), 0
        if answer is None:
            return self._failed("broken off", "the answer is no whole chat completion"), 0
        self._unwanted |= unwanted
        self._failures, self.has_answered = 0, True
        if "temperature" in unwanted:
            self.warn("the server takes no temperature, so its replies may vary from run to run")
        return self._reply(answer.choices[0]), getattr(answer.usage, "prompt_tokens", None) or 0

    def warn(self, message: str) -> None:
        """Say each thing once."""
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning(message)

    def _post(self, body: Record) -> Any:
        """The library retries all but a body that breaks off."""
        for _ in range(_RETRIES):
            with suppress(json.JSONDecodeError, UnicodeDecodeError):
                answer = self._chat.create(model="", messages=[], extra_body=body)
                if getattr(answer, "choices", None):
                    return answer
        return None

    def _reply(self, choice: Any) -> Translation:
        fault = _FAULTS.get(choice.finish_reason)
        if getattr(choice.message, "refusal", None) or fault == "refused":
            return Translation("", fault="refused")
        content: Any = getattr(choice.message, "content", None) or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        if len(self._key) >= _SHORTEST_SECRET:  # a local server's dummy may be a word of the text
            content = self._without_key(content)
        # It may end in the middle of a character.
        return Translation(content.encode(errors="ignore").decode(), fault=fault)

    def _failed(self, fault: Fault, cause: str) -> Translation:
        # A server that has answered other sentences may refuse any number of these.
        self._failures += fault != "refused" or not self.has_answered
        if self._failures >= _MOST_FAILURES:
            raise self._error(cause) from None
        if len(self._warnings) < _MOST_FAILURES:
            self.warn(f"a request failed ({self._shown(cause)})")
        return Translation("", fault=fault)

    def _error(self, cause: str) -> AnaphorError:
        cure = (
            "Check the address, which mostly ends in /v1, the model, --request and OPENAI_API_KEY"
        )
        cause = f"the request failed ({self._shown(cause)})"
        return AnaphorError(cause, f"{cure}. The replies so far are kept", self.url)

    def _shown(self, cause: str) -> str:
        return " ".join(self._without_key(cause).split())[:300]

    def _without_key(self, text: str) -> str:
        """A server may quote the key, and an error's body is shown with escapes."""
        forms = json.dumps(self._key)[1:-1], repr(self._key)[1:-1], self._key
        return re.sub("|".join(map(re.escape, forms)), "…", text) if self._key else text
