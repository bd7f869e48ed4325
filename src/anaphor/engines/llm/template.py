"""A conversation as the token ids that a model's chat template makes of it."""

import re
from collections.abc import Sequence
from typing import Any

from jinja2 import TemplateError

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.engines.llm.chat import Message
from anaphor.engines.llm.prefixes import Ids, shared_length

_STAND_IN, _REPLY = "\ue000", "\ue001"


class ChatTemplate:
    """`arguments` are the user's for the template."""

    def __init__(self, tokenizer: Any, src: str, tgt: str, arguments: Record) -> None:
        self._tokenizer = tokenizer
        self._arguments = {"enable_thinking": False} | arguments
        self._languages = {"source_lang_code": src, "target_lang_code": tgt}
        text = tokenizer.get_chat_template()
        self.may_think = bool(re.search("think|reason", text, re.IGNORECASE))
        # TranslateGemma's takes the languages with a bare text, and words the request itself.
        self.takes_languages = "source_lang_code" in text
        special = (
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        )
        self._special = re.compile("|".join(map(re.escape, [_STAND_IN, _REPLY, *special])))

    def prompt(self, messages: Sequence[Message]) -> Ids:
        """Return what a model goes on from."""
        masked, typed = self._masked(messages)
        return self._ids(self._render(masked, add_generation_prompt=True), typed)

    def with_reply(self, messages: Sequence[Message], reply: str) -> tuple[Ids, Ids]:
        """Return what precedes a reply that has no thoughts, and the reply with its end.

        They are tokenised together, as a word has other tokens at the start of a text.
        """
        (*masked, last), typed = self._masked([*messages, {"role": "assistant", "content": reply}])
        opening = self._render(masked, add_generation_prompt=True)
        before, _, after = self._render([*masked, last | {"content": _REPLY}]).rpartition(_REPLY)
        if opening.rstrip().endswith("<think>"):
            before = f"{opening}\n</think>\n\n"
        elif opening.startswith(before):
            before = opening
        whole = self._ids(before + last["content"], typed)
        start = shared_length([self._ids(before, typed), whole])
        # Some templates end a reply with another token than the tokenizer's end.
        ends = (
            token for token in self._ids(after, []) if token in self._tokenizer.added_tokens_decoder
        )
        return whole[:start], [*whole[start:], next(ends, self._tokenizer.eos_token_id)]

    def _masked(self, messages: Sequence[Message]) -> tuple[list[Message], list[str]]:
        """The name of a special token in a document is split like other text, and ends no turn."""
        typed = [name for turn in messages for name in self._special.findall(turn["content"])]
        contents = (self._special.sub(_STAND_IN, turn["content"]) for turn in messages)
        return [a | {"content": b} for a, b in zip(messages, contents, strict=True)], typed

    def _render(self, messages: Sequence[Message], **more: bool) -> str:
        turns = [
            turn | {"content": [{"type": "text", "text": turn["content"], **self._languages}]}
            if self.takes_languages and turn["role"] == "user"
            else turn
            for turn in messages
        ]
        try:
            text: str = self._tokenizer.apply_chat_template(
                turns, tokenize=False, **more, **self._arguments
            )
        except (TemplateError, TypeError) as error:
            cure = "Check --request, and the languages"
            raise AnaphorError(f"the model's chat template fails ({error})", cure) from error
        return text

    def _ids(self, text: str, typed: Sequence[str]) -> Ids:
        first, *pieces = text.split(_STAND_IN)
        encode = self._tokenizer.encode
        ids: Ids = encode(first, add_special_tokens=False)
        for name, piece in zip(typed, pieces, strict=False):
            ids += encode(name, add_special_tokens=False, split_special_tokens=True)
            ids += encode(piece, add_special_tokens=False)
        return ids
