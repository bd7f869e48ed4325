"""Figure 2 of Wong et al.: where a sentence with a cataphor attends in the next sentence."""

from collections.abc import Iterable, Sequence

from anaphor.core.documents import Document
from anaphor.corpus.stored import read_documents
from anaphor.engines.options import Options
from anaphor.evaluation.pronouns.cataphora import why_no_examples
from anaphor.planning.plan import Plan, Target
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.heat_maps import to_next_sentence
from anaphor.report.plots import Drawing, no_figure
from anaphor.report.provenance import WONG, origin, origin_notes, shown_seed_notes
from anaphor.report.wong.han_tables import run_of
from anaphor.report.wong.suite_tables import SUITE, why_no_suite

_TITLE = "Attention from a sentence to the next one"
_SYSTEM = "han-next"
_MOST_CHARACTERS = 80
_END = "(end)"


def choose_example(examples: Iterable[Document]) -> Document:
    """Return the first whose two sentences are short, or else the shortest. No model has a say."""
    return min(examples, key=lambda example: max(_MOST_CHARACTERS, *map(len, _pair(example))))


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


def _build(plan: Plan) -> Drawing:
    from anaphor.analysis.attention import context_attention  # planning needs no torch

    corpus = _corpus(plan)
    columns = {"corpus": corpus, "system": _SYSTEM, **origin(plan, corpus)}
    notes = origin_notes(plan, [corpus], WONG)
    if reason := why_no_suite(plan, corpus) or why_no_examples(plan.paths.subsets(corpus)):
        record = {"value": NOT_AVAILABLE, "note": reason, **columns}
        return no_figure(_TITLE, [record], [*notes, f"{NOT_AVAILABLE}: {reason}."])

    example = choose_example(read_documents(plan.paths.documents(corpus, SUITE)))
    trust = plan.settings(corpus).named_parts
    model = Options(_model_folder(plan, corpus), device="cpu", trust=trust)
    pair, weights = context_attention(model, _pair(example))
    words = [[*sentence.tokens, _END] for sentence in pair]
    rule = (
        f"HAN (next), heads averaged. The example is {example.id}: the cataphora suite's first "
        f"with two sentences of at most {_MOST_CHARACTERS} characters, or else its shortest."
    )
    columns |= {"example": example.id}
    notes += shown_seed_notes(plan, [corpus])
    return to_next_sentence(_TITLE, words, weights, [rule, *notes], columns)


FIGURE2 = Target(_needs, _build, "figure")
