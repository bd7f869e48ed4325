"""A causal model translating documents: by our engine, and by a plain loop over `generate`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from anaphor.analysis.translator import Translator
from anaphor.core.formats import Record
from anaphor.engines.llm.replies import read_reply
from anaphor.engines.translation import Translation


class Ours:
    def __init__(self, job: Record) -> None:
        self._documents = job.pop("documents")
        self._translator = Translator(job.pop("model"), **job)

    def turn(self, number: int) -> Record:
        documents = self._documents if number else [self._documents[0][:1]]
        self._lines = [*self._translate(documents)]
        return {"amount": len(self._lines)}

    def about(self) -> Record:
        return {"lines": self._lines}

    def _translate(self, documents: Sequence[Sequence[str]]) -> Iterator[str]:
        return (each.text for own in self._translator.translate(documents) for each in own)


class PlainLoop(Ours):
    def __init__(self, job: Record) -> None:
        name = job["model"]
        super().__init__(job)
        self._model = plain_model(name, self._translator.engine)

    def _translate(self, documents: Sequence[Sequence[str]]) -> Iterator[str]:
        return plain_loop(self._model, self._translator.engine, documents)


def plain_model(name: str, engine: Any) -> Any:
    """The model as transformers loads it, on the engine's device and in its precision."""
    from transformers import AutoModelForCausalLM

    return AutoModelForCausalLM.from_pretrained(name, dtype=engine.model.dtype).to(engine.device)


def plain_loop(model: Any, engine: Any, documents: Sequence[Sequence[str]]) -> Iterator[str]:
    """Of the engine it uses only the tokenizer and the prompt."""
    for sources in documents:
        written: list[str] = []
        for number, source in enumerate(sources):
            first = max(0, number - engine.reach[0])
            ids = plain_ids(engine, sources[first : number + 1], written[first:])
            limit = 3 * len(engine.tokenizer.tokenize(source)) + 20
            given = {"attention_mask": torch.ones_like(ids), "do_sample": False}
            new = model.generate(ids, **given, max_new_tokens=limit)[0, ids.size(1) :]
            reply = engine.tokenizer.decode(new, skip_special_tokens=True)
            written.append(read_reply(Translation(reply), [source], engine.src, engine.tgt)[0].text)
        yield from written


def plain_ids(engine: Any, sources: Sequence[str], earlier: Sequence[str]) -> torch.Tensor:
    messages = []
    for source, translation in zip(sources, [*earlier, None], strict=True):
        if translation != "":
            messages.append({"role": "user", "content": engine.prompt.ask(source)})
        if translation:
            messages.append({"role": "assistant", "content": translation})
    given = {"add_generation_prompt": True, "return_tensors": "pt", "return_dict": True}
    return engine.tokenizer.apply_chat_template(messages, **given)["input_ids"].to(engine.device)
