"""A chat model of Hugging Face's transformers, of which only the text model is used."""

import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from statistics import fmean
from typing import Any

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.hub import from_pretrained, model_file
from anaphor.engines.llm.chat import ChatEngine, Request
from anaphor.engines.llm.generation import batch_tokens, generate, log_probs
from anaphor.engines.llm.half_weights import pack_half_weights
from anaphor.engines.llm.template import ChatTemplate
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.model.hardware import choose_device
from anaphor.model.precision import gpu_kernels, search_precision


class CausalEngine(ChatEngine):
    """An LLM on this machine. Unlike one on a server, it can score and give N-best lists."""

    takes = (*ChatEngine.takes, "beam", "batch_tokens", "precision")

    def __init__(self, options: Options) -> None:
        device = choose_device(options.device)
        super().__init__(options, str(device))
        if options.precision == "int8":
            raise AnaphorError("an LLM cannot run in int8 here", "Give bf16, or use a --server")
        self.tokenizer, self.model = _load(options.model)
        self.template = ChatTemplate(
            self.tokenizer, self.prompt.src, self.prompt.tgt, options.request or {}
        )
        if self.template.takes_languages and not options.prompt:
            self.prompt = replace(self.prompt, template="{source}")
        if not self.template.may_think:
            self.room_to_think = 0
        config = self.model.config.get_text_config()
        self._positions = getattr(config, "max_position_embeddings", None) or sys.maxsize
        self.model.to(device).eval()
        if options.precision and search_precision(options.precision, device) == "bf16":
            self.model.bfloat16()
        elif options.precision or device.type == "cpu":
            self.model.float()
            if device.type == "cpu":
                pack_half_weights(self.model)

    def replies(self, requests: Sequence[Request]) -> list[list[Translation]]:
        prompts = [self.template.prompt(request.messages) for request in requests]
        limits = [
            min(3 * len(self.tokenizer.tokenize(request.source)) + 20 + request.room, space)
            for request, prompt in zip(requests, prompts, strict=True)
            for space in [self._positions - len(prompt)]
        ]
        rows = [row for row, limit in enumerate(limits) if limit > 0]
        given = (
            [prompts[row] for row in rows],
            [limits[row] for row in rows],
            self.options.beam or 1,
        )
        with self._kernels():
            lists = generate(self.model, self.tokenizer.eos_token_id, *given, self._batch_tokens())
        found = [[Translation("", fault="refused")] for _ in requests]  # it is too long to be read
        for row, continuations in zip(rows, lists, strict=True):
            found[row] = [
                Translation(
                    self._decode(written.ids),
                    written.score,
                    fault=None if written.has_ended else "cut at the token limit",
                )
                for written in continuations
            ]
        return found

    def score(self, documents: Sequence[Document]) -> list[float]:
        return [*map(sum, self._log_probs(documents))]

    def mean_log_probs(self, documents: Sequence[Document]) -> list[float]:
        return [*map(fmean, self._log_probs(documents))]

    def _decode(self, ids: Sequence[int]) -> str:
        """Special tokens may be the marks round its thoughts."""
        text: str = self.tokenizer.decode(ids, skip_special_tokens=not self.template.may_think)
        return text

    def _log_probs(self, documents: Sequence[Document]) -> list[list[float]]:
        """Of each token of a translation and of its end, after the given earlier ones."""
        if self.options.whole_documents:
            raise self._lacks("score the sentences of a whole document")
        pairs = []
        for document in documents:
            earlier = dict(enumerate(document.tgt))
            for number in document.scored:
                messages = self.request(document, number, earlier).messages
                pairs.append(self.template.with_reply(messages, document.tgt[number]))
        if (longest := max((len(a) + len(b) for a, b in pairs), default=0)) > self._positions:
            raise AnaphorError(
                f"a request with its reply takes {longest:,} tokens, over {self._positions:,}",
                "Give less context, or shorter texts",
            )
        with self._kernels():
            return log_probs(self.model, pairs, self._batch_tokens())

    def _kernels(self) -> AbstractContextManager[None]:
        device = self.model.device
        return gpu_kernels(search_precision(self.options.precision, device), device)

    def _batch_tokens(self) -> int:
        return self.options.batch_tokens or batch_tokens(self.model)


def _load(name: str) -> tuple[Any, Any]:
    """Return the tokenizer and the model."""
    transformers = require("transformers", install_extra("pretrained"))
    transformers.logging.disable_progress_bar()

    def load(kind: Any, **given: Any) -> Any:
        try:
            return from_pretrained(kind, name, **given)
        except (OSError, ValueError) as error:
            cause = f"the model cannot be loaded ({str(error).splitlines()[0]})"
            cure = "Give a chat model that transformers knows, with safetensors weights"
            raise AnaphorError(cause, cure, name) from error

    tokenizer = load(transformers.AutoTokenizer)
    # A multimodal model may keep it in a file of its processor, which we do not need otherwise.
    if not tokenizer.chat_template and (path := model_file(name, "chat_template.json")):
        tokenizer.chat_template = json.loads(path.read_bytes())["chat_template"]
    if not tokenizer.chat_template:
        cure = "Give an instruction-tuned model, or a T5, Marian, mBART, M2M100 or NLLB model"
        raise AnaphorError("it has no chat template", cure, name)
    is_causal = type(load(transformers.AutoConfig)) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    kind = "AutoModelForCausalLM" if is_causal else "AutoModelForImageTextToText"
    return tokenizer, load(getattr(transformers, kind), use_safetensors=True)
