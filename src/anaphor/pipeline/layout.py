"""Where an experiment's files lie. An argument that is left out stays a Snakemake wildcard."""

from __future__ import annotations

from dataclasses import dataclass

SUITE = "pronouns"  # a contrastive suite is prepared as one more split, of candidates

TABLE_FORMATS = ("csv", "md", "tex")
FIGURE_FORMATS = ("pdf", "png", "csv")


@dataclass(frozen=True)
class Layout:
    root: str

    def documents(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "documents.jsonl")

    def answers(self, corpus: str = "{corpus}") -> str:
        return self._data(corpus, SUITE, "answers.jsonl")

    def tokens(self, corpus: str = "{corpus}", split: str = "{split}", side: str = "{side}") -> str:
        return self._data(corpus, split, f"{side}.tokens.jsonl")

    def clusters(
        self, corpus: str = "{corpus}", split: str = "{split}", shard: int | str = "{shard}"
    ) -> str:
        return self._data(corpus, split, f"clusters.{shard}.jsonl")

    def subwords(self, corpus: str = "{corpus}") -> str:
        return f"{self.root}/data/{corpus}/subwords.json"

    def text(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "text")

    def mentions(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        return self._data(corpus, split, "mentions")

    def s2e(self) -> str:
        return f"{self.root}/annotators/s2e"

    def weights(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return self._run(corpus, run, "weights.safetensors")

    def nbest(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        return self._run(corpus, run, f"{split}.nbest.jsonl")

    def beta(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return self._run(corpus, run, "beta.json")

    def translations(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return self._run(corpus, run, "test.txt")

    def counts(self, corpus: str = "{corpus}", run: str = "{run}", metric: str = "{metric}") -> str:
        return self._run(corpus, run, f"{metric}.counts.jsonl")

    def model(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        return f"{self.root}/models/{corpus}/{run}"

    def table(self, name: str = "{table}") -> dict[str, str]:
        return {suffix: f"{self.root}/tables/{name}.{suffix}" for suffix in TABLE_FORMATS}

    def figure(self, name: str = "{figure}") -> dict[str, str]:
        return {suffix: f"{self.root}/figures/{name}.{suffix}" for suffix in FIGURE_FORMATS}

    def log(self, job: str) -> str:
        return f"{self.root}/logs/{job}.log"

    def _data(self, corpus: str, split: str, name: str) -> str:
        return f"{self.root}/data/{corpus}/{split}/{name}"

    def _run(self, corpus: str, run: str, name: str) -> str:
        return f"{self.root}/runs/{corpus}/{run}/{name}"
