"""Figure 2 of Wong et al.: where a sentence with a cataphor attends in the next sentence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.analysis.translator import Translator
from anaphor.core.documents import Document, Sentence
from anaphor.core.symbols import EOS
from anaphor.corpus.stored import read_documents
from anaphor.evaluation.pronouns.cataphora import why_no_examples
from anaphor.model.han import HanTransformer
from anaphor.planning.plan import Plan
from anaphor.report.plots import NoFigure, add_captions, save_figure
from anaphor.report.provenance import WONG, origin, origin_notes, shown_seed_notes
from anaphor.report.table import NOT_AVAILABLE
from anaphor.report.target import Target
from anaphor.report.wong.comparison import run_of
from anaphor.report.wong.suite_tables import SUITE, why_no_suite

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLE = "Attention from a sentence to the next one"
_SYSTEM = "han-next"
_MOST_CHARACTERS = 80
_END = "(end)"


@dataclass(frozen=True)
class AttentionMap:
    sentence: Sequence[str]  # words
    context: Sequence[str]
    weights: NDArray[Any]  # [sentence, context]
    notes: Sequence[str]
    columns: Mapping[str, str]  # those that all rows of the CSV share

    def save(self, files: Mapping[str, str]) -> None:
        records = [
            {
                "query_index": row,
                "query": query,
                "key_index": column,
                "key": key,
                "value": round(float(self.weights[row, column]), 6),
                **self.columns,
            }
            for row, query in enumerate(self.sentence)
            for column, key in enumerate(self.context)
        ]
        save_figure(files, records, self._draw)

    def _draw(self) -> Figure:
        from matplotlib.figure import Figure

        width, height = (0.28 * len(side) for side in (self.context, self.sentence))
        figure = Figure(figsize=(max(4.8, 2.2 + width), 1 + height), layout="constrained")
        axes = figure.subplots()
        image = axes.imshow(self.weights, cmap="Blues", vmin=0)
        axes.set_xticks(
            range(len(self.context)), self.context, rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(self.sentence)), self.sentence)
        axes.set(xlabel="next sentence", ylabel="translated sentence")
        figure.colorbar(image, ax=axes, label="share of attention")
        add_captions(figure, _TITLE, self.notes)
        return figure


def choose_example(examples: Iterable[Document]) -> Document:
    """Return the first whose two sentences are short, or else the shortest. No model has a say."""
    return min(examples, key=lambda each: max(_MOST_CHARACTERS, *map(len, _pair(each))))


def _pair(example: Document) -> Sequence[str]:
    return example.src[example.context : example.context + 2]


def _corpus(plan: Plan) -> str:
    corpora = plan.target_corpora("cataphora-figure2")
    return next((corpus for corpus in corpora if not why_no_suite(plan, corpus)), corpora[0])


def _model_folder(plan: Plan, corpus: str) -> str:
    return plan.paths.model(corpus, plan.shown(run_of(plan, corpus, _SYSTEM)).trained.name)


def _needs(plan: Plan) -> list[str]:
    corpus, paths = _corpus(plan), plan.paths
    if why_no_suite(plan, corpus):
        return []
    return [_model_folder(plan, corpus), paths.documents(corpus, SUITE), paths.subsets(corpus)]


def pool_to_words(
    weights: NDArray[Any], query_words: Sequence[int], key_words: Sequence[int]
) -> NDArray[Any]:
    """Pool weights [head, query, key] to [word, word], given each subword's word: the mean over
    heads and over the attending word's subwords, of the sum over the other's."""
    queries, keys = (np.unique(words)[:, None] == words for words in (query_words, key_words))
    return (queries / queries.sum(1, keepdims=True)) @ weights.mean(0) @ keys.T


@torch.inference_mode()
def _attention(translator: Translator, pair: Sequence[Sentence]) -> NDArray[Any]:
    ids, words = [], []
    for sentence in pair:
        pieces = translator.vocabulary.src.pieces(sentence)
        ids.append(torch.tensor([*pieces.ids, EOS]))
        words.append([*pieces.offsets[:, 0], len(sentence.text)])  # a word is known by its start
    weights = cast(HanTransformer, translator.model).context_attention(*ids)
    return pool_to_words(weights.numpy(), *words)


def _build(plan: Plan) -> AttentionMap | NoFigure:
    corpus = _corpus(plan)
    columns = {"corpus": corpus, "system": _SYSTEM, **origin(plan, corpus)}
    notes = origin_notes(plan, [corpus], WONG)
    if reason := why_no_suite(plan, corpus) or why_no_examples(plan.paths.subsets(corpus)):
        record = {"value": NOT_AVAILABLE, "note": reason, **columns}
        return NoFigure(_TITLE, [record], [*notes, f"{NOT_AVAILABLE}: {reason}."])

    example = choose_example(read_documents(plan.paths.documents(corpus, SUITE)))
    translator = Translator(_model_folder(plan, corpus), device="cpu")
    pair = translator.tokenizer.tokenize(_pair(example))
    sentence, context = ([*each.tokens, _END] for each in pair)
    rule = (
        f"HAN (next), heads averaged. The example is {example.id}: the cataphora suite's first "
        f"with two sentences of at most {_MOST_CHARACTERS} characters, or else its shortest."
    )
    columns |= {"example": example.id}
    notes += shown_seed_notes(plan, [corpus])
    return AttentionMap(sentence, context, _attention(translator, pair), [rule, *notes], columns)


FIGURE2 = Target(_needs, _build)
