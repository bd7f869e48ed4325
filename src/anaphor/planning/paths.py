"""Where an experiment's files lie. An argument that is left out stays a Snakemake wildcard."""

from __future__ import annotations

from dataclasses import dataclass

from anaphor.core.settings import WindowSettings
from anaphor.experiment.schema import suite_split

TABLE_FORMATS = ("csv", "md", "tex")
FIGURE_FORMATS = ("pdf", "png", "csv")


@dataclass(frozen=True)
class Paths:
    root: str

    def documents(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "documents.jsonl")

    def answers(self, corpus: str = "{corpus}", suite: str = "{suite}") -> str:
        return self._data(corpus, suite_split(suite), "answers.jsonl")

    def pronouns(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "pronouns.jsonl")

    def subsets(self, corpus: str = "{corpus}") -> str:
        return self._data(corpus, "cataphora", "subsets.json")

    def overlap(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "overlap.json")

    def tokens(self, corpus: str = "{corpus}", split: str = "{split}", side: str = "{side}") -> str:
        return self._data(corpus, split, f"{side}.tokens.jsonl")

    def clusters(
        self,
        corpus: str = "{corpus}",
        split: str = "{split}",
        window: WindowSettings | None = None,
        shard: int | str = "{shard}",
    ) -> str:
        return self._data(corpus, split, f"{_reach(window)}/clusters.{shard}.jsonl")

    def subwords(self, corpus: str = "{corpus}") -> str:
        return f"{self.root}/data/{corpus}/subwords.json"

    def text(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "text")

    def mentions(
        self,
        corpus: str = "{corpus}",
        split: str = "{split}",
        window: WindowSettings | None = None,
        kind: str = "mentions",
    ) -> str:
        """`kind` is "mentions", or "cohesion" for clusters widened to chains of related words."""
        return self._data(corpus, split, f"{_reach(window)}/{kind}")

    def negatives(
        self, corpus: str = "{corpus}", split: str = "{split}", window: WindowSettings | None = None
    ) -> str:
        return self._data(corpus, split, f"{_reach(window)}/negatives")

    def cases(self, corpus: str = "{corpus}") -> str:
        return self._data(corpus, "train", "cases")

    def phrases(self, corpus: str = "{corpus}") -> str:
        return f"{self.root}/data/{corpus}/phrases"

    def s2e(self) -> str:
        return f"{self.root}/annotators/s2e"

    def prepared_metric(self, corpus: str = "{corpus}", metric: str = "{metric}") -> str:
        return f"{self.root}/metrics/{corpus}/{metric}"

    def imported(self, corpus: str = "{corpus}") -> str:
        return f"{self.root}/data/{corpus}/imported.safetensors"

    def weights(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return self._run(corpus, run, "weights.safetensors")

    def curves(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        """Training writes this as it goes, so no rule declares it. Depend on the weights."""
        return self._run(corpus, run, "metrics.jsonl")

    def nbest(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        return self._run(corpus, run, f"{split}.nbest.jsonl")

    def pairs(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        return self._run(corpus, run, f"{split}.pairs.jsonl")

    def beta(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return self._run(corpus, run, "beta.json")

    def translations(
        self, corpus: str = "{corpus}", run: str = "{run}", split: str = "test"
    ) -> str:
        return self._run(corpus, run, f"{split}.txt")

    def counts(
        self,
        corpus: str = "{corpus}",
        run: str = "{run}",
        metric: str = "{metric}",
        split: str = "test",
    ) -> str:
        return self._run(corpus, run, f"{split}.{metric}.counts.jsonl")

    def suite_counts(
        self, corpus: str = "{corpus}", run: str = "{run}", suite: str = "{suite}"
    ) -> str:
        return self._run(corpus, run, f"{suite_split(suite)}.counts.jsonl")

    def suite_terms(
        self, corpus: str = "{corpus}", run: str = "{run}", suite: str = "{suite}"
    ) -> str:
        return self._run(corpus, run, f"{suite_split(suite)}.terms.jsonl")

    def suite_controls(
        self, corpus: str = "{corpus}", run: str = "{run}", suite: str = "{suite}"
    ) -> str:
        return self._run(corpus, run, f"{suite_split(suite)}.controls.jsonl")

    def resolved(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return self._run(corpus, run, "valid.resolved.jsonl")

    def probed(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        return self._run(corpus, run, f"{split}.probe.jsonl")

    def model(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return f"{self.root}/models/{corpus}/{run}"

    def table(self, name: str = "{table}") -> dict[str, str]:
        return {suffix: f"{self.root}/tables/{name}.{suffix}" for suffix in TABLE_FORMATS}

    def figure(self, name: str = "{figure}") -> dict[str, str]:
        return {suffix: f"{self.root}/figures/{name}.{suffix}" for suffix in FIGURE_FORMATS}

    def page(self, name: str = "{page}") -> dict[str, str]:
        return {"html": f"{self.root}/{name}.html"}

    def log(self, job: str) -> str:
        return f"{self.root}/logs/{job}.log"

    def benchmark(self, job: str) -> str:
        return f"{self.root}/benchmarks/{job}.tsv"

    def _data(self, corpus: str, split: str, name: str) -> str:
        return f"{self.root}/data/{corpus}/{split}/{name}"

    def _run(self, corpus: str, run: str, name: str) -> str:
        return f"{self.root}/runs/{corpus}/{run}/{name}"


def _reach(window: WindowSettings | None) -> str:
    return f"back{window.back}-ahead{window.ahead}" if window else "back{back}-ahead{ahead}"
