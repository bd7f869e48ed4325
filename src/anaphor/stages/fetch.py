"""Loading a tool once where there is a network, so that its model is in the caches from then on."""

import sys

from anaphor.core.documents import Passage
from anaphor.core.errors import require
from anaphor.core.formats import Format

FETCHED = Format("fetched", 1)


def fetch_tool(kind: str, name: str, model: str | None, lang: str, output: str) -> None:
    """This runs in the tool's environment, so it imports only what that tool needs."""
    if kind == "annotator":
        from anaphor.annotators.loading import load_annotator

        passage = Passage("trial", [["She", "likes", "her", "new", "lamp", "."]])
        load_annotator(name, lang, model, "cpu").annotate([passage])
    elif kind == "tokenizer":
        from anaphor.text.tokenizers.registry import load_tokenizer

        load_tokenizer(lang, name)
    elif kind == "backbone":
        from anaphor.model.pretrained.convert import convert_backbone

        assert model is not None
        convert_backbone(model, *lang.split("-"))
    elif kind == "engine":
        require(name, "Run the workflow with `--sdm conda`")
    elif kind == "metric":
        from anaphor.evaluation import METRICS

        if model and (fetch := METRICS[name].fetch):
            fetch(model, lang)
    else:
        from anaphor.evaluation.pronouns.ranker import load_encoder

        assert model is not None
        load_encoder(model, "cpu")
    FETCHED.write(output, {"tool": name, "model": model, "environment": sys.prefix})
