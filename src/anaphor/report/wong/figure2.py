"""Figure 2 of Wong et al.: where a sentence with a cataphor attends in the next sentence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from anaphor.core.documents import Document
from anaphor.corpus.stored import read_documents
from anaphor.engines.options import Options
from anaphor.evaluation.pronouns.cataphora import why_no_examples
from anaphor.planning.plan import Plan, Target
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.plots import NoFigure, add_captions, save_figure
from anaphor.report.provenance import WONG, origin, origin_notes, shown_seed_notes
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
    corpora = plan.target_corpora()
    return next((corpus for corpus in corpora if not why_no_suite(plan, corpus)), corpora[0])


def _model_folder(plan: Plan, corpus: str) -> str:
    return plan.paths.model(corpus, plan.seeds.shown(run_of(plan, corpus, _SYSTEM)).trained.name)


def _needs(plan: Plan) -> list[str]:
    corpus, paths = _corpus(plan), plan.paths
    if why_no_suite(plan, corpus):
        return []
    return [_model_folder(plan, corpus), paths.documents(corpus, SUITE), paths.subsets(corpus)]


def _build(plan: Plan) -> AttentionMap | NoFigure:
    from anaphor.analysis.attention import context_attention  # planning needs no torch

    corpus = _corpus(plan)
    columns = {"corpus": corpus, "system": _SYSTEM, **origin(plan, corpus)}
    notes = origin_notes(plan, [corpus], WONG)
    if reason := why_no_suite(plan, corpus) or why_no_examples(plan.paths.subsets(corpus)):
        record = {"value": NOT_AVAILABLE, "note": reason, **columns}
        return NoFigure(_TITLE, [record], [*notes, f"{NOT_AVAILABLE}: {reason}."])

    example = choose_example(read_documents(plan.paths.documents(corpus, SUITE)))
    trust = plan.settings(corpus).named_parts
    model = Options(_model_folder(plan, corpus), device="cpu", trust=trust)
    pair, weights = context_attention(model, _pair(example))
    sentence, context = ([*each.tokens, _END] for each in pair)
    rule = (
        f"HAN (next), heads averaged. The example is {example.id}: the cataphora suite's first "
        f"with two sentences of at most {_MOST_CHARACTERS} characters, or else its shortest."
    )
    columns |= {"example": example.id}
    notes += shown_seed_notes(plan, [corpus])
    return AttentionMap(sentence, context, weights, [rule, *notes], columns)


FIGURE2 = Target(_needs, _build, "figure")
