"""What the jobs of a trained run read. A function returns [] for a file that the run needs not."""

from dataclasses import asdict, replace

from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.formats import Record
from anaphor.engines.model_folder import ModelCard
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import suite_split
from anaphor.planning.inputs.corpora import with_extra
from anaphor.planning.plan import Plan

File = str | list[str]
Files = dict[str, File]


def recipe(plan: Plan, run: Run) -> Record:
    """Return all the settings that a run's weights depend on."""
    return plan.runs.recipe(run).record()


def weights(plan: Plan, run: Run) -> str:
    """Return the weights that a run translates with, which may be another run's."""
    return plan.paths.weights(run.corpus, run.trained.name)


def mentions(plan: Plan, run: Run, split: str) -> str:
    """Return a split's mentions in the run's windows."""
    kind = "cohesion" if run.entry.reads_cohesion else "mentions"
    return plan.paths.in_windows(kind, run.corpus, split, plan.runs.recipe(run).window)


def beta(plan: Plan, run: Run) -> File:
    """Return the file of β, if the run reranks."""
    return plan.paths.beta(run.corpus, run.decoded.name) if run.entry.reranks else []


# Training


def start(plan: Plan, run: Run) -> File:
    """Return the weights that training starts from: an earlier run's, or imported ones."""
    if earlier := plan.runs.start(run):
        return plan.paths.weights(run.corpus, earlier.name)
    settings = plan.settings(run.corpus)
    return plan.paths.imported(run.corpus) if settings.fairseq_start or settings.backbone else []


def training_data(plan: Plan, run: Run) -> Files:
    """Return the arrays that a run learns from. A head on a frozen translator takes word pairs."""
    paths, files = plan.paths, Files()
    if translator := plan.runs.translator(run):
        for split in ("train", "valid"):
            files[f"{split}_pairs"] = paths.pairs(run.corpus, translator.name, split)
        return files | {"phrases": paths.phrases(run.corpus)} | with_negatives(plan, run, "train")
    for split in ("train", "valid"):
        files[f"{split}_text"] = paths.text(run.corpus, split)
        if run.entry.needs_clusters:
            files[f"{split}_mentions"] = mentions(plan, run, split)
    if run.entry.needs_negatives:
        files |= with_negatives(plan, run, "train")
        files["valid_negatives"] = with_negatives(plan, run, "valid")["valid_negatives"]
    if plan.runs.recipe(run).cases:
        files["train_cases"] = paths.cases(run.corpus)
    return files


def with_negatives(plan: Plan, run: Run, split: str) -> Files:
    """Return the text, mentions and negatives of a split, and of its further data."""
    window, files = plan.runs.recipe(run).window, Files()
    for part in with_extra(plan, run.corpus, split):
        files[f"{part}_text"] = plan.paths.text(run.corpus, part)
        files[f"{part}_mentions"] = mentions(plan, run, part)
        files[f"{part}_negatives"] = plan.paths.in_windows("negatives", run.corpus, part, window)
    return files


def beta_data(plan: Plan, run: Run) -> Files:
    """Return what β is chosen on: N-best lists of validation, or for an aligned head, its pairs."""
    if run.entry.aligned:
        translator = (plan.runs.translator(run) or run).trained
        pairs = plan.paths.pairs(run.corpus, translator.name, "valid")
        return _model(plan, run) | {"pairs": pairs}
    return {
        "nbest": plan.paths.nbest(run.corpus, run.name, "valid"),
        "documents": plan.paths.documents(run.corpus, "valid"),
    }


# Translating and scoring


def search_data(plan: Plan, run: Run, split: str) -> Files:
    """Return the arrays to translate. A head on a frozen translator takes that one's lists."""
    if translator := plan.runs.translator(run):
        return {"nbest": plan.paths.nbest(run.corpus, translator.name, split)}
    explains = run.entry.can_rerank or _is_read_by_head(plan, run)
    return _arrays(plan, run, split, explains) | {"beta": beta(plan, run)}


def suite_data(plan: Plan, run: Run, suite: str) -> Files:
    """Return a model and a suite's arrays, or the scores that another row of that model has made.

    Where a head will read the suite anyway, one pass of the model serves all its rows.
    """
    rows = (Run.parse(run.corpus, name) for name in plan.experiment.all_rows)
    is_reranked = any(row.entry.reranks == run.decoded.system for row in rows)
    is_shared = run.entry.aligned or is_reranked or _is_read_by_head(plan, run)
    if is_shared and run.entry.reranks:
        return {"terms": plan.paths.suite_terms(run.corpus, run.decoded.name, suite)}
    if translator := plan.runs.translator(run):
        terms = plan.paths.suite_terms(run.corpus, translator.name, suite)
        return _model(plan, run) | {"terms": terms}
    explains = bool(is_shared or run.entry.reranks)
    return _model(plan, run) | _arrays(plan, run, suite_split(suite), explains)


def suite_settings(plan: Plan, run: Run) -> Record:
    """Return those settings of decoding that also bear on scoring given translations."""
    settings = plan.runs.decoding(run)
    limit = {"max_tokens": settings.max_tokens} if settings.max_tokens else {}
    return {"offsets": settings.offsets, **limit}


def stored_clusters(plan: Plan, run: Run, split: str) -> Files:
    """Return a split's tokens and clusters, if the run's model folder would ask an annotator."""
    if not (run.entry.reranks or run.entry.needs_input_clusters):
        return {}
    return {
        "tokens": plan.paths.tokens(run.corpus, split, "src"),
        "shards": plan.cluster_shards(run.corpus, split, plan.runs.recipe(run).window),
    }


# The model folder


def packaged_files(plan: Plan, run: Run) -> Files:
    """Return the weights that go into a model folder, and its β and annotator if it needs them."""
    run = run.decoded
    return {
        "weights": weights(plan, run),
        "annotator": plan.files.annotator_files(run.corpus) if _annotates(run) else [],
        "beta": plan.paths.beta(run.corpus, run.name) if run.entry.can_rerank else [],
    }


def model_card(plan: Plan, run: Run) -> Record:
    """Return the fields of a model folder's `ModelCard`, but for β."""
    # Any folder that can rerank can be asked to rescore.
    settings = run.settings(plan.settings(run.corpus)).decoding
    every = settings.rescore_every if run.entry.can_rerank else None
    card = ModelCard(
        corpus=run.corpus,
        synthetic=plan.experiment.corpora[run.corpus].synthetic is not None,
        src=plan.lang(run.corpus, "src"),
        tgt=plan.lang(run.corpus, "tgt"),
        tokenizer=plan.tokenizer(run.corpus, "src"),
        tgt_tokenizer=plan.tokenizer(run.corpus, "tgt"),
        recipe=plan.runs.recipe(run),
        decoding=replace(plan.runs.decoding(run), rescore_every=every),
        annotation=plan.files.annotation(run.corpus) if _annotates(run) else None,
        wordnet=has_wordnet() if run.entry.reads_cohesion else None,
    )
    return asdict(card) | {"recipe": card.recipe.record()}


def _model(plan: Plan, run: Run) -> Files:
    return {"weights": weights(plan, run), "subwords": plan.paths.subwords(run.corpus)}


def _arrays(plan: Plan, run: Run, split: str, explains: bool) -> Files:
    needs_mentions = explains or run.entry.needs_input_clusters
    return {
        "text": plan.paths.text(run.corpus, split),
        "mentions": mentions(plan, run, split) if needs_mentions else [],
    }


def _is_read_by_head(plan: Plan, run: Run) -> bool:
    """Whether a run is to note how it words the mentions, for a head that is trained on it."""
    rows = (Run.parse(run.corpus, name) for name in plan.experiment.all_rows)
    translators = {found.system for found in map(plan.runs.translator, rows) if found}
    usual = plan.settings(run.corpus).aligned.translator
    return run.system in {usual, *translators} and not plan.why_no.clusters(run.corpus)


def _annotates(run: Run) -> bool:
    """Whether a packaged model can need clusters of new text."""
    return run.entry.needs_input_clusters or run.entry.can_rerank
