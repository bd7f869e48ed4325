"""Which files and settings each job depends on. A rule passes its wildcards to these methods.

Settings go as plain dictionaries, since those are what Snakemake compares between runs.
"""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.evaluation import METRICS
from anaphor.pipeline.layout import SUITE
from anaphor.pipeline.model_folder import ModelCard
from anaphor.pipeline.plan import Plan
from anaphor.pipeline.runs import WARM_START, Run

Wildcards = Any
Files = dict[str, str]


class Wiring:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.paths = plan, plan.paths

    def reading(self, job: Wildcards) -> Record:
        pair = {side: self.plan.lang(job.corpus, side) for side in ("src", "tgt")}
        if source := self.plan.source(job.corpus, job.split):
            return {**pair, "source": asdict(source)}
        return {**pair, **self._generating(job.corpus, job.split)}

    def suite(self, job: Wildcards) -> Record:
        return {"tgt": self.plan.lang(job.corpus, "tgt"), **self._generating(job.corpus, SUITE)}

    def annotating(self, job: Wildcards) -> Record:
        settings = self.plan.annotation(job.corpus)
        return {
            "annotator": settings.annotator,
            "path": settings.path,
            "lang": self.plan.lang(job.corpus, "src"),
            "scope": settings.scope,
            "shards": self._shards(job),
            "size": self.plan.settings(job.corpus).window.size,
        }

    def shards(self, job: Wildcards) -> list[str]:
        return [self.paths.clusters(job.corpus, job.split, n) for n in range(self._shards(job))]

    def s2e_files(self, _: Wildcards) -> dict[str, list[str]]:
        if (s2e := self.plan.experiment.s2e) is None:
            raise AnaphorError("this experiment has no s2e section", "Add one", self.plan.file)
        named = {"train": s2e.train, "valid": s2e.valid, "splits": filter(None, [s2e.splits])}
        return {name: [*map(self.plan.local, paths)] for name, paths in named.items()}

    def recipe(self, job: Wildcards) -> Record:
        return asdict(self.plan.recipe(_run(job)))

    def training_files(self, job: Wildcards) -> Files:
        run, files = _run(job), {"subwords": self.paths.subwords(job.corpus)}
        for split in ("train", "valid"):
            files[f"{split}_text"] = self.paths.text(run.corpus, split)
            if run.entry.needs_clusters:
                files[f"{split}_mentions"] = self.paths.mentions(run.corpus, split)
        if self.plan.settings(run.corpus).warm_start and run.system != WARM_START:
            files["start"] = self.paths.weights(run.corpus, run.warm_start.name)
        return files

    def decoding_files(self, job: Wildcards) -> Files:
        run = _run(job)
        return self._inference_files(run, job.split, run.entry.can_rerank)

    def contrast_files(self, job: Wildcards) -> Files:
        run = _run(job)
        files = self._inference_files(run, SUITE, bool(run.entry.reranks))
        return files | self._beta(run) | {"answers": self.paths.answers(run.corpus)}

    def translation_files(self, job: Wildcards) -> Files:
        run = _run(job)
        return self._beta(run) | {"nbest": self.paths.nbest(run.corpus, run.trained.name, "test")}

    def scoring(self, job: Wildcards) -> Record:
        casing = self.plan.settings(job.corpus).subwords.casing
        return {"lang": self.plan.lang(job.corpus, "tgt"), "lowercase": casing == "lowercase"}

    def metrics(self, contrastive: bool) -> list[str]:
        names = {*METRICS, *self.plan.experiment.metrics}
        return sorted(name for name in names if (METRICS[name].count is None) == contrastive)

    def package_files(self, job: Wildcards) -> dict[str, str | list[str]]:
        run = _run(job).trained
        files: dict[str, str | list[str]] = {
            "weights": self.paths.weights(run.corpus, run.name),
            "subwords": self.paths.subwords(run.corpus),
            "annotator": self.plan.annotator_files(run.corpus) if _annotates(run) else [],
        }
        if run.entry.can_rerank:
            files["beta"] = self.paths.beta(run.corpus, run.name)
        return files

    def card(self, job: Wildcards) -> Record:
        plan, run = self.plan, _run(job)
        card = ModelCard(
            corpus=run.corpus,
            synthetic=plan.experiment.corpora[run.corpus].synthetic is not None,
            src=plan.lang(run.corpus, "src"),
            tgt=plan.lang(run.corpus, "tgt"),
            tokenizer=plan.tokenizer(run.corpus, "src"),
            recipe=plan.recipe(run),
            decoding=plan.settings(run.corpus).decoding,
            annotation=plan.annotation(run.corpus) if _annotates(run) else None,
        )
        return asdict(card)

    def _generating(self, corpus: str, split: str) -> Record:
        if (synthetic := self.plan.experiment.corpora[corpus].synthetic) is None:
            raise AnaphorError(f"'{corpus}' has no split '{split}'", "Use a synthetic corpus")
        return {"count": getattr(synthetic, split), "seed": synthetic.seed}

    def _shards(self, job: Wildcards) -> int:
        return self.plan.settings(job.corpus).annotation.shards if job.split == "train" else 1

    def _inference_files(self, run: Run, split: str, explains: bool) -> Files:
        files = {
            "weights": self.paths.weights(run.corpus, run.trained.name),
            "subwords": self.paths.subwords(run.corpus),
            "text": self.paths.text(run.corpus, split),
        }
        if explains or run.entry.reads_clusters:
            files["mentions"] = self.paths.mentions(run.corpus, split)
        return files

    def _beta(self, run: Run) -> Files:
        return {"beta": self.paths.beta(run.corpus, run.trained.name)} if run.entry.reranks else {}


def _run(job: Wildcards) -> Run:
    return Run.parse(job.corpus, job.run)


def _annotates(run: Run) -> bool:
    """Whether a packaged model can need clusters of new text."""
    return run.entry.reads_clusters or run.entry.can_rerank
