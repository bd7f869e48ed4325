"""Translating raw documents with any engine, one line out for each line in."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, tee, zip_longest
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.progress import counted
from anaphor.core.settings import Mode, Precision
from anaphor.corpus.long_documents import cut_pieces
from anaphor.engines.engine import Engine
from anaphor.engines.mending import mended
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.engines.translation import Translation
from anaphor.evaluation.outputs import Output

Result = TypeVar("Result")


class Translator:
    """Opens a model folder, an export of one, a Hugging Face model, or the address of an `Engine`.
    The last two translate from `src` into `tgt`. `clusters` names a file of the input's clusters,
    to be used in place of the model's own annotator.

    `context` counts the earlier sentences that it reads. With a `server`, `folder` is the name of
    a model there. `prompt`, a template's file, `request` and `whole_documents` are for LLMs.
    `reranker` is the folder of a model, trained on wrong pronouns, that reranks the translations.
    `precision` is the number format of its matrix products: "fp32" or "bf16". `trust`
    names the modules of yours that a folder may have imported.
    """

    def __init__(
        self,
        folder: str | Path,
        *,
        device: str = "auto",
        clusters: str | Path | None = None,
        src: str | None = None,
        tgt: str | None = None,
        context: int | None = None,
        server: str | None = None,
        prompt: str | Path | None = None,
        request: dict[str, Any] | None = None,
        whole_documents: bool = False,
        reranker: str | Path | None = None,
        precision: Precision | None = None,
        trust: str | Iterable[str] = (),
    ) -> None:
        self.options = Options(
            model=str(folder),
            src=src,
            tgt=tgt,
            device=device,
            server=server,
            context=context,
            prompt=str(prompt) if prompt else None,
            request=request,
            reranker=str(reranker) if reranker else None,
            clusters=str(clusters) if clusters else None,
            precision=precision,
            whole_documents=whole_documents,
            trust=[trust] if isinstance(trust, str) else [*trust],
        )
        self.engine = open_engine(self.options)

    def translate(
        self,
        documents: Iterable[Document | Sequence[str]],
        *,
        beam: int | None = None,
        mode: Mode | None = None,
        rerank: bool = False,
        rescore: bool = False,
        batch_tokens: int | None = None,
    ) -> list[list[Translation]]:
        """Return a translation of every sentence of every document, which is a list of sentences
        or a `Document`. Of the latter, only the `scored` sentences are translated.

        `rerank` applies eq. 13 to the finished hypotheses, and `rescore` to the live ones too.
        """
        search = replace(self.options, beam=beam, mode=mode, batch_tokens=batch_tokens)
        engine = self.engine.with_options(replace(search, rerank=rerank, rescore=rescore))
        sources = [_source(document, number) for number, document in enumerate(documents, start=1)]
        pieces = (piece for source in sources for piece in _pieces(source, engine))
        # All at once, since an engine's warnings come at its end.
        found = iter([*best_translations(engine, pieces, mends=True)])
        return [[*islice(found, len(source.scored))] for source in sources]

    def score(self, documents: Sequence[Document], *, rerank: bool = False) -> NDArray[np.float64]:
        """Return the engine's score of each scored sentence's translation."""
        engine = self.engine.with_options(replace(self.options, rerank=rerank))
        return gather_scores(engine.score, documents)


def _source(document: Document | Sequence[str], number: int) -> Document:
    if isinstance(document, Document):
        return replace(document, tgt=())
    if isinstance(document, str):
        raise AnaphorError("a document is a string", "Give each as a list of its sentences")
    return Document(str(number), [*document])


def _pieces(source: Document, engine: Engine) -> Iterable[Document]:
    if source.context or source.lookahead:  # it is a piece already
        return [source]
    turns = zip_longest(source.src, source.speakers, fillvalue="")
    return cut_pieces(source.id, turns, engine.reach, engine.piece_sentences)


def gather_scores(
    score: Callable[[Sequence[Document]], Iterable[float]], documents: Sequence[Document]
) -> NDArray[np.float64]:
    """Return what `score`, a method of an engine, gives for each scored sentence."""
    # `score` may do all its work when it is called, which must be inside the count.
    scores = chain.from_iterable(map(score, [documents]))
    total = sum(len(document.scored) for document in documents)
    return np.fromiter(counted(_one_each(scores, documents), "scoring", total), np.float64)


def best_translations(
    engine: Engine, documents: Iterable[Document], *, mends: bool, is_split: bool = False
) -> Iterator[Translation]:
    """Yield one line for each scored sentence, with its score if the engine gives N-best lists.

    Mending may take a sentence's context away, so whatever measures that context does without.
    With `is_split`, no line holds several sentences.
    """
    translate = partial(_best_as_given, engine)
    if mends and engine.is_mended:
        translate = partial(mended, engine, translate)
    if not engine.limits:
        return translate(documents)
    limits = replace(engine.limits, single_sentences=False) if is_split else engine.limits
    return limits.around(translate, documents)


def _best_as_given(engine: Engine, documents: Iterable[Document]) -> Iterator[Translation]:
    given, expected = tee(documents)
    if engine.can("nbest"):
        found = (nbest[0] for nbest in engine.nbest(given))
    else:
        found = (Translation(text) for text in engine.translate(given))
    for translation in _one_each(found, expected):
        if not isinstance(translation.text, str):
            raise AnaphorError(
                f"the engine gave {translation.text!r:.60}", "Give a string for a sentence"
            )
        yield replace(translation, text=re.sub(r"[\r\n]+", " ", translation.text))


def translate_output(
    engine: Engine, documents: Sequence[Document], *, mends: bool = False
) -> Output:
    """Return the lines with the requests that failed. The engine is not shown the references."""
    sources = (replace(document, tgt=()) for document in documents)
    total = sum(len(document.scored) for document in documents)
    found = [*counted(best_translations(engine, sources, mends=mends), "translating", total)]
    failed = {row: line.fault for row, line in enumerate(found) if line.fault}
    if failed and not any(line.text for line in found):
        cause = f"nothing was translated: the first reply is {next(iter(failed.values()))}"
        raise AnaphorError(cause, "Check the model and its languages")
    return Output([line.text for line in found], failed=failed)


def _one_each(results: Iterable[Result], documents: Iterable[Document]) -> Iterator[Result]:
    """A result too few or too many would shift every later line in silence."""
    sentences = chain.from_iterable(document.scored for document in documents)
    for result, sentence in zip_longest(results, sentences):
        if result is None or sentence is None:
            raise AnaphorError(
                f"the engine gave {'fewer' if result is None else 'more'} results than sentences",
                "Give one for each sentence in `document.scored`",
            )
        yield result
