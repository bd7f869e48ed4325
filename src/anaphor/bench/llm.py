"""A causal model translating documents: by our engine, and by a plain loop over `generate`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch

from anaphor.analysis.translator import Translator
from anaphor.bench.turns import Side, speed_ratio, take_turns
from anaphor.core.formats import Record
from anaphor.corpus.stored import read_documents
from anaphor.engines.llm.replies import read_reply
from anaphor.engines.translation import Translation

_DOCUMENTS, _SENTENCES, _CONTEXT = 12, 3, 2


def benchmark_llm(
    documents: str, src: str, tgt: str, model: str, repeats: int, threads: int, device: str
) -> Record:
    """The text is the first `documents` that have just `_SENTENCES` sentences."""
    short = (each.src for each in read_documents(documents) if len(each.src) == _SENTENCES)
    options = {"src": src, "tgt": tgt, "context": _CONTEXT, "device": device}
    job = {"model": model, "options": options, "documents": [*islice(short, _DOCUMENTS)]}
    sides = {"ours": Side(f"{__name__}:Ours", job), "peer": Side(f"{__name__}:PlainLoop", job)}
    ours, peer = take_turns(sides, repeats, threads).values()
    pairs = [*zip(ours.turns[-1]["lines"], peer.turns[-1]["lines"], strict=True)]
    return {
        **speed_ratio("ratio", ours, peer),
        "sentences": len(pairs),
        "equal_sentences": sum(a == b for a, b in pairs),
        "model": model,
        "threads": threads,
        "ours": ours.report("sentences_per_second"),
        "peer": peer.report("sentences_per_second"),
    }


class Ours:
    """The side that translates by the causal engine. It warms up on one sentence."""

    def __init__(self, job: Record) -> None:
        self._documents = job["documents"]
        self._translator = Translator(job["model"], **job["options"])

    def turn(self, number: int) -> Record:
        lines = [*self._translate(self._documents if number else [self._documents[0][:1]])]
        return {"amount": len(lines), "lines": lines}

    def about(self) -> Record:
        return {}

    def _translate(self, documents: Sequence[Sequence[str]]) -> Iterator[str]:
        return (line.text for lines in self._translator.translate(documents) for line in lines)


class PlainLoop(Ours):
    """The side that translates a sentence at a time, by transformers alone."""

    def __init__(self, job: Record) -> None:
        super().__init__(job)
        self._model = plain_model(job["model"], self._translator.engine)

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
    """Return [1, token]: the chat that asks for the last source, after the earlier ones."""
    messages = []
    for source, translation in zip(sources, [*earlier, None], strict=True):
        if translation != "":
            messages.append({"role": "user", "content": engine.prompt.ask(source)})
        if translation:
            messages.append({"role": "assistant", "content": translation})
    given = {"add_generation_prompt": True, "return_tensors": "pt", "return_dict": True}
    return engine.tokenizer.apply_chat_template(messages, **given)["input_ids"].to(engine.device)
