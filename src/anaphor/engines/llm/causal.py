"""A causal language model of Hugging Face's transformers, through its chat template."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.hub import cache_first
from anaphor.engines.llm.chat import ChatEngine, Request
from anaphor.engines.llm.generation import generate, log_probs
from anaphor.engines.llm.half_weights import pack_half_weights
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.model.hardware import choose_device
from anaphor.model.precision import search_precision

_BATCH_TOKENS = 8000
_STAND_IN = "\ue000"


class CausalEngine(ChatEngine):
    takes = (*ChatEngine.takes, "beam", "batch_tokens", "precision")

    def __init__(self, options: Options) -> None:
        name, device = options.model, choose_device(options.device)
        super().__init__(options, str(device))
        if options.precision == "int8":
            raise AnaphorError("an LLM cannot run in int8 here", "Give bf16, or use a --server")
        transformers = require("transformers", install_extra("pretrained"))
        transformers.logging.disable_progress_bar()

        def load(kind: Any, **given: Any) -> Any:
            # By default it asks whether to run a model's code, and our input would answer.
            given["trust_remote_code"] = False
            try:
                return cache_first(
                    lambda offline: kind.from_pretrained(name, local_files_only=offline, **given)
                )
            except (OSError, ValueError) as error:
                cause = f"the model cannot be loaded ({str(error).splitlines()[0]})"
                raise AnaphorError(cause, "Give one with safetensors weights", name) from error

        self.tokenizer = load(transformers.AutoTokenizer)
        if not self.tokenizer.chat_template:
            raise AnaphorError("it has no chat template", "Use its instruction-tuned version", name)
        self.model = load(transformers.AutoModelForCausalLM, use_safetensors=True).to(device).eval()
        if options.precision and search_precision(options.precision, device) == "bf16":
            self.model.bfloat16()
        elif options.precision or device.type == "cpu":
            self.model.float()
            if device.type == "cpu":
                pack_half_weights(self.model)

    def replies(self, requests: Sequence[Request]) -> list[list[Translation]]:
        prompts = [self.ids(each) for each in requests]
        limits = [3 * len(self._as_text(each.source)) + 20 for each in requests]
        self._check_lengths([len(a) + b for a, b in zip(prompts, limits, strict=True)])
        given = prompts, limits, self.options.beam or 1, self.options.batch_tokens or _BATCH_TOKENS
        return [
            [
                Translation(
                    self.tokenizer.decode(each.ids, skip_special_tokens=True),
                    each.score,
                    fault=None if each.has_ended else "cut at the token limit",
                )
                for each in own
            ]
            for own in generate(self.model, self.tokenizer.eos_token_id, *given)
        ]

    def score(self, documents: Sequence[Document]) -> list[float]:
        return [sum(each) for each in self._log_probs(documents)]

    def mean_log_probs(self, documents: Sequence[Document]) -> list[float]:
        return [fmean(each) for each in self._log_probs(documents)]

    def ids(self, request: Request) -> list[int]:
        """The name of a special token in a document is split like other text, and ends no turn."""
        names = [
            _STAND_IN,
            *(e.content for e in self.tokenizer.added_tokens_decoder.values() if e.special),
        ]
        special = re.compile("|".join(map(re.escape, names)))
        typed = [name for each in request.messages for name in special.findall(each["content"])]
        masked = [e | {"content": special.sub(_STAND_IN, e["content"])} for e in request.messages]
        text = self.tokenizer.apply_chat_template(
            masked, tokenize=False, add_generation_prompt=True
        )
        ids = []
        for piece, name in zip(text.split(_STAND_IN), [*typed, ""], strict=True):
            ids += self.tokenizer.encode(piece, add_special_tokens=False) + self._as_text(name)
        return ids

    @cached_property
    def _end_of_turn(self) -> int:
        """Some templates end a reply with another token than the tokenizer's end."""
        turns = [{"role": "user", "content": "a"}, {"role": "assistant", "content": _STAND_IN}]
        after = self.tokenizer.apply_chat_template(turns, tokenize=False).rpartition(_STAND_IN)[2]
        ids = self.tokenizer.encode(after, add_special_tokens=False)
        added = (each for each in ids if each in self.tokenizer.added_tokens_decoder)
        return next(added, self.tokenizer.eos_token_id)

    def _as_text(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)

    def _log_probs(self, documents: Sequence[Document]) -> list[list[float]]:
        """Of each token of a translation and of its end, after the given earlier ones."""
        if self.options.whole_documents:
            raise self._lacks("score the sentences of a whole document")
        prompts, replies = [], []
        for each in documents:
            earlier = dict(enumerate(each.tgt))
            for number in each.scored:
                prompts.append(self.ids(self.request(each, number, earlier)))
                replies.append([*self._as_text(each.tgt[number]), self._end_of_turn])
        self._check_lengths([len(a) + len(b) for a, b in zip(prompts, replies, strict=True)])
        return log_probs(self.model, prompts, replies, self.options.batch_tokens or _BATCH_TOKENS)

    def _check_lengths(self, lengths: Sequence[int]) -> None:
        most = getattr(self.model.config, "max_position_embeddings", None)
        if most and (longest := max(lengths, default=0)) > most:
            raise AnaphorError(
                f"a request with its reply may take {longest:,} tokens, and the model has {most:,}",
                "Give less context, or shorter texts",
            )
