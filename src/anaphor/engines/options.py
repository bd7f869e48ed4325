"""Which model is to translate, and how: one record for the commands, Python and experiments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.settings import Mode, Precision, Section, at_least


@dataclass(frozen=True)
class Options(Section):
    """The fields are the options of `anaphor translate`. None leaves the model's own setting."""

    # These are read once, as the model is opened.
    model: str  # a folder, a name on the hub or on the server, or the address of an `Engine`
    src: str | None = None
    tgt: str | None = None
    device: str = "auto"
    server: str | None = None
    context: int | None = at_least(0, default=None)  # how many earlier sentences it reads
    prompt: str | None = None  # the file of an LLM's template
    request: dict[str, Any] | None = None  # fields for a server, or arguments of a chat template
    reranker: str | None = None  # the folder of a model that was trained on wrong pronouns
    clusters: str | None = None  # a file of the input's clusters, in place of the annotator
    precision: Precision | None = None
    trust: Sequence[str] = ()  # the modules that a folder may name, and so have imported
    # These can be changed on an open engine, by `with_options`.
    whole_documents: bool = False  # an LLM translates each at once
    beam: int | None = at_least(1, default=None)
    mode: Mode | None = None
    rerank: bool = False
    rescore: bool = False
    batch_tokens: int | None = at_least(1, default=None)
    repeat: int = at_least(0, default=0)  # each number has its own cache of a server's replies

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.context is not None and self.whole_documents:
            cure = "Give a number of sentences, or else whole documents"
            raise AnaphorError("a context is given beside whole documents", cure)
        for name, kind in (("mode", Mode), ("precision", Precision)):
            if (value := getattr(self, name)) not in (None, *get_args(kind)):
                raise AnaphorError(f"there is no {name} '{value}'", suggest(value, get_args(kind)))

    def stated(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        values = vars(self).items()
        return {name: value for name, value in values if value != getattr(Options, name, None)}

    def allow_only(self, engine: str, *names: str) -> None:
        """Refuse the options that `engine` would ignore. Every engine takes those in `_COMMON`."""
        for name, value in vars(self).items():
            if value and name not in (*_COMMON, *names):
                raise AnaphorError(
                    f"{engine} cannot take the option '{name}'",
                    "Do without, or choose another model",
                )


_COMMON = ("model", "src", "tgt", "device", "server", "context", "reranker", "trust", "repeat")
