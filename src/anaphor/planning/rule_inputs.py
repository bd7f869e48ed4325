"""Which files and settings each job depends on. A rule passes its wildcards to these methods.

Settings go as plain dictionaries, since those are what Snakemake compares between runs.
"""

from __future__ import annotations

import re
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from anaphor.annotators import REVISIONS
from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.settings import WindowSettings
from anaphor.engines.model_folder import ModelCard
from anaphor.evaluation import METRICS
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import suite_split
from anaphor.planning.plan import Plan
from anaphor.planning.tools import environment
from anaphor.stages.score import next_attempt

Wildcards = Any
Files = dict[str, str]

_LEARNED = ("train", "valid")


class RuleInputs:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.paths = plan, plan.paths
        self._attempts: dict[str, int] = {}

    # Data

    def reading(self, job: Wildcards) -> Record:
        if source := self.plan.source(job.corpus, job.split):
            return {**self.languages(job.corpus), "source": asdict(source)}
        return {**self.languages(job.corpus), **self._generating(job.corpus, job.split)}

    def seen_documents(self, job: Wildcards) -> list[str]:
        """The splits that this one must not overlap."""
        splits = ("train", "valid") if job.split == "external" else ()
        return [self.paths.documents(job.corpus, split) for split in splits]

    def suite_files(self, job: Wildcards) -> list[str]:
        if self._is_of_test_set(job):
            return [self.paths.documents(job.corpus, "test"), *self.word_list(job)]
        return self.plan.files.source_files(job.corpus, suite_split(job.suite))

    def suite(self, job: Wildcards) -> Record:
        if self._is_of_test_set(job):
            return {"finder": self.finder(job)}
        if self.suite_files(job):
            sample = self.plan.experiment.corpora[job.corpus].suites[job.suite].sample
            return {"sample": sample} if sample else {}
        return {
            "tgt": self.plan.lang(job.corpus, "tgt"),
            **self._generating(job.corpus, "pronouns"),
        }

    def finder(self, job: Wildcards) -> Record:
        return self.languages(job.corpus) | {
            "kinds": sorted(self.plan.settings(job.corpus).cases.kinds),
            "word_list": self.plan.files.word_list(job.corpus),
        }

    def reach(self, job: Wildcards) -> Record:
        return {"size": int(job.back) + 1 + int(job.ahead), "ahead": int(job.ahead)}

    def annotating(self, job: Wildcards) -> Record:
        settings = self.plan.files.annotation(job.corpus)
        return {
            "annotator": settings.annotator,
            "revision": self.annotator_revision(job),
            "path": settings.path,
            "lang": self.plan.lang(job.corpus, "src"),
            "scope": settings.scope,
            "shards": len(self.shards(job)),
        }

    def annotator_revision(self, job: Wildcards) -> int:
        return REVISIONS.get(self.plan.files.annotation(job.corpus).annotator, 1)

    def shards(self, job: Wildcards) -> list[str]:
        return self.plan.cluster_shards(job.corpus, job.split, WindowSettings(**self.reach(job)))

    def mention_limits(self, job: Wildcards) -> Record:
        settings = self.plan.files.annotation(job.corpus)
        return {"max_clusters": settings.max_clusters, "max_span": settings.max_span}

    def wordnet(self, job: Wildcards) -> bool:
        """Cohesion chains are found again once WordNet has been installed."""
        return job.kind == "cohesion" and has_wordnet()

    def s2e_files(self, _: Wildcards) -> dict[str, list[str]]:
        if (s2e := self.plan.experiment.s2e) is None:
            raise AnaphorError("this experiment has no s2e section", "Add one", self.plan.file)
        named = {"train": s2e.train, "valid": s2e.valid, "splits": filter(None, [s2e.splits])}
        return {name: [*map(self.plan.files.located, files)] for name, files in named.items()}

    def fairseq_files(self, job: Wildcards) -> Files:
        start = self.plan.settings(job.corpus).fairseq_start
        assert start is not None
        return {name: self.plan.files.local(path) for name, path in start.model_dump().items()}

    # Models

    def corpora_with(self, key: str) -> str:
        """Return a pattern for the corpora that have this setting."""
        plan = self.plan
        names = (name for name in plan.experiment.corpora if getattr(plan.settings(name), key))
        return "|".join(map(re.escape, names)) or "(?!)"

    def backbone(self, job: Wildcards) -> Record:
        return {"name": self.plan.files.backbone(job.corpus), **self.languages(job.corpus)}

    def backbone_files(self, job: Wildcards) -> list[str]:
        """The files of a backbone that is a folder."""
        return self.plan.files.members(self.backbone(job)["name"])

    def recipe(self, job: Wildcards) -> Record:
        return self.plan.runs.recipe(run_of(job)).record()

    def environment(self, job: Wildcards) -> str:
        return environment(self.plan, self.plan.runs.row(run_of(job)).environment)

    def engine_rows(self) -> str:
        """Return a pattern for the rows that are a user's engines."""
        rows = (Run.parse("", name) for name in sorted(self.plan.experiment.all_rows))
        return "|".join(re.escape(e.name) for e in rows if e.engine and not e.is_output) or "(?!)"

    def engine_files(self, job: Wildcards) -> list[str]:
        """Its results are stale once its model's folder or its prompt has changed."""
        own = self.plan.files.engine(job.run)
        folders = filter(None, [own["model"], own.get("reranker")])
        members = (path for each in folders for path in self.plan.files.members(each))
        return [*filter(None, [own.get("prompt"), own.get("clusters")]), *sorted(members)]

    def opening(self, job: Wildcards) -> Record:
        return self.languages(job.corpus) | self.plan.files.engine(job.run)

    def decoding(self, job: Wildcards) -> Record:
        return asdict(self.plan.runs.decoding(run_of(job)))

    def contrasting(self, job: Wildcards) -> Record:
        settings = self.plan.runs.decoding(run_of(job))
        read = {"offsets": settings.offsets}
        return read | ({"max_tokens": settings.max_tokens} if settings.max_tokens else {})

    def training_files(self, job: Wildcards) -> Files:
        run, files = run_of(job), {"subwords": self.paths.subwords(job.corpus)}
        if translator := self.plan.runs.translator(run):
            pairs = {
                f"{s}_pairs": self.paths.pairs(run.corpus, translator.name, s) for s in _LEARNED
            }
            files["start"] = self.paths.weights(run.corpus, translator.name)
            files["phrases"] = self.paths.phrases(run.corpus)
            return files | pairs | self._negative_files(run, "train")
        for split in _LEARNED:
            files[f"{split}_text"] = self.paths.text(run.corpus, split)
            if run.entry.needs_clusters:
                files[f"{split}_mentions"] = self._mentions(run, split)
        if run.entry.needs_negatives:
            files |= self._negative_files(run, "train")
            files["valid_negatives"] = self._negative_files(run, "valid")["valid_negatives"]
        if self.plan.runs.recipe(run).cases:
            files["train_cases"] = self.paths.cases(run.corpus)
        settings = self.plan.settings(run.corpus)
        if start := self.plan.runs.start(run):
            files["start"] = self.paths.weights(run.corpus, start.name)
        elif settings.fairseq_start or settings.backbone:
            files["start"] = self.paths.imported(run.corpus)
        return files

    def phrase_tokens(self, job: Wildcards) -> list[str]:
        parts = self._with_extra(job.corpus, "train")
        return [self.paths.tokens(job.corpus, part, "tgt") for part in parts]

    def pair_files(self, job: Wildcards) -> Files:
        return self._model_files(run_of(job)) | self._negative_files(run_of(job), job.split)

    def inference_files(self, run: Run, split: str, explains: bool) -> Files:
        files = self._model_files(run) | {"text": self.paths.text(run.corpus, split)}
        if explains or run.entry.needs_input_clusters:
            files["mentions"] = self._mentions(run, split)
        return files

    def searching_files(self, job: Wildcards) -> Files:
        run = run_of(job)
        explains = run.entry.can_rerank or self._is_read_by_head(run)
        return self.inference_files(run, job.split, explains) | self._beta(run)

    def decoding_files(self, job: Wildcards) -> Files:
        run = run_of(job)
        if translator := self.plan.runs.translator(run):
            nbest = self.paths.nbest(run.corpus, translator.name, job.split)
            return self._model_files(run) | {"nbest": nbest}
        return self.searching_files(job)

    def probe_files(self, job: Wildcards) -> dict[str, str | list[str]]:
        run, paths = run_of(job), self.paths
        files: dict[str, str | list[str]] = {
            "model": paths.model(run.corpus, run.searched.name),
            "documents": paths.documents(run.corpus, job.split),
        }
        if run.entry.reranks or run.entry.needs_input_clusters:
            window = self.plan.runs.recipe(run).window
            files["tokens"] = paths.tokens(run.corpus, job.split, "src")
            files["shards"] = self.plan.cluster_shards(run.corpus, job.split, window)
        return files

    def probing(self, job: Wildcards) -> Record:
        return self.languages(job.corpus) | self.plan.runs.folder_options(run_of(job))

    def beta_files(self, job: Wildcards) -> Files:
        run = run_of(job)
        if run.entry.aligned:
            translator = (self.plan.runs.translator(run) or run).trained
            pairs = self.paths.pairs(run.corpus, translator.name, "valid")
            return self._model_files(run) | {"pairs": pairs}
        return {
            "nbest": self.paths.nbest(run.corpus, run.name, "valid"),
            "documents": self.paths.documents(run.corpus, "valid"),
        }

    def contrast_files(self, job: Wildcards) -> Files:
        run, terms = run_of(job), partial(self.paths.suite_terms, job.corpus, suite=job.suite)
        # Where a head will read the suite anyway, one pass of the model serves all its rows.
        listed = (Run.parse(run.corpus, name) for name in self.plan.experiment.all_rows)
        is_reranked = any(each.entry.reranks == run.decoded.system for each in listed)
        shared = run.entry.aligned or is_reranked or self._is_read_by_head(run)
        if shared and run.entry.reranks:
            files = {"terms": terms(run.decoded.name)}
        elif translator := self.plan.runs.translator(run):
            files = self._model_files(run) | {"terms": terms(translator.name)}
        else:
            explains = shared or bool(run.entry.reranks)
            files = self.inference_files(run, suite_split(job.suite), explains)
        return files | self._beta(run) | {"answers": self.paths.answers(run.corpus, job.suite)}

    def control_files(self, job: Wildcards) -> Files:
        terms = self.paths.suite_terms(job.corpus, job.run, job.suite)
        answers = self.paths.answers(job.corpus, job.suite)
        return self._model_files(run_of(job)) | {"terms": terms, "answers": answers}

    def translation_files(self, job: Wildcards) -> Files:
        run = run_of(job)
        nbest = self.paths.nbest(run.corpus, run.searched.name, job.split)
        return self._beta(run) | {"nbest": nbest}

    def package_files(self, job: Wildcards) -> dict[str, str | list[str]]:
        run = run_of(job).decoded
        files: dict[str, str | list[str]] = {
            "weights": self.paths.weights(run.corpus, run.trained.name),
            "subwords": self.paths.subwords(run.corpus),
            "annotator": self.plan.files.annotator_files(run.corpus) if _annotates(run) else [],
        }
        if run.entry.can_rerank:
            files["beta"] = self.paths.beta(run.corpus, run.name)
        return files

    def card(self, job: Wildcards) -> Record:
        plan, run = self.plan, run_of(job)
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

    # Metrics

    def scoring(self, job: Wildcards) -> Record:
        casing = self.plan.settings(job.corpus).subwords.casing
        return {"lang": self.plan.lang(job.corpus, "tgt"), "lowercase": casing == "lowercase"}

    def measuring(self, job: Wildcards) -> Record:
        src_lang, model = (
            self.plan.lang(job.corpus, "src"),
            self.plan.files.metric_model(job.metric),
        )
        return {**self.scoring(job), "src_lang": src_lang, "model": model}

    def metric_model(self, job: Wildcards) -> list[str]:
        """Its file or folder, if it is not on a hub."""
        model = self.plan.files.metric_model(job.metric)
        return [model] if model and Path(model).exists() else []

    def word_list(self, job: Wildcards) -> list[str]:
        return [*filter(None, [self.plan.files.word_list(job.corpus)])]

    def metric_documents(self, job: Wildcards) -> str:
        """What a metric learns from. Without a training set, that is the text that it judges."""
        can_train = self.plan.experiment.corpora[job.corpus].can_train
        return self.paths.documents(job.corpus, "train" if can_train else "test")

    def attempt(self, job: Wildcards) -> int:
        """A number that grows while a metric cannot be prepared, so that each call tries anew."""
        folder = self.paths.prepared_metric(job.corpus, job.metric)
        return self._attempts.setdefault(folder, next_attempt(folder))

    def prepared_metric(self, job: Wildcards) -> list[str]:
        folder = self.paths.prepared_metric(job.corpus, job.metric)
        return [folder] if METRICS[job.metric].prepare else []

    def _is_read_by_head(self, run: Run) -> bool:
        """Whether a run is to note how it words the mentions, for a head that is trained on it."""
        plan = self.plan
        rows = (Run.parse(run.corpus, name) for name in plan.experiment.all_rows)
        translators = {each.system for each in map(plan.runs.translator, rows) if each}
        own = plan.settings(run.corpus).aligned.translator
        return run.system in {own, *translators} and not plan.why_no.clusters(run.corpus)

    def languages(self, corpus: str) -> Record:
        return {side: self.plan.lang(corpus, side) for side in ("src", "tgt")}

    def _is_of_test_set(self, job: Wildcards) -> bool:
        listed = self.plan.experiment.corpora[job.corpus].suites
        return job.suite == "cases" and job.suite not in listed

    def _generating(self, corpus: str, split: str) -> Record:
        synthetic = self.plan.experiment.corpora[corpus].synthetic
        if synthetic is None or not hasattr(synthetic, split):
            raise AnaphorError(f"'{corpus}' has no split '{split}'", "Give it a source")
        return {"count": getattr(synthetic, split), "seed": synthetic.seed}

    def _model_files(self, run: Run) -> Files:
        weights = self.paths.weights(run.corpus, run.trained.name)
        return {"weights": weights, "subwords": self.paths.subwords(run.corpus)}

    def _with_extra(self, corpus: str, split: str) -> list[str]:
        extra = f"extra_{split}"
        return [split, extra] if self.plan.source(corpus, extra) else [split]

    def _negative_files(self, run: Run, split: str) -> Files:
        corpus, window = run.corpus, self.plan.runs.recipe(run).window
        files = {}
        for part in self._with_extra(corpus, split):
            files[f"{part}_text"] = self.paths.text(corpus, part)
            files[f"{part}_mentions"] = self._mentions(run, part)
            files[f"{part}_negatives"] = self.paths.negatives(corpus, part, window)
        return files

    def _mentions(self, run: Run, split: str) -> str:
        kind = "cohesion" if run.entry.reads_cohesion else "mentions"
        return self.paths.mentions(run.corpus, split, self.plan.runs.recipe(run).window, kind)

    def _beta(self, run: Run) -> Files:
        return {"beta": self.paths.beta(run.corpus, run.decoded.name)} if run.entry.reranks else {}


def run_of(job: Wildcards) -> Run:
    return Run.parse(job.corpus, job.run)


def _annotates(run: Run) -> bool:
    """Whether a packaged model can need clusters of new text."""
    return run.entry.needs_input_clusters or run.entry.can_rerank
