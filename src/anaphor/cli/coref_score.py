"""`anaphor coref-score`: MUC, B-cubed, CEAF-e and their mean."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer


def coref_score(
    key: Annotated[Path, typer.Argument(help="Gold clusters: a CoNLL file or a folder of them.")],
    response: Annotated[Path, typer.Argument(help="The clusters to score; - is standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score coreference clusters against gold ones, in percent."""
    from anaphor.evaluation.coreference import score_conll

    scores = score_conll(key, response)
    if as_json:
        print(json.dumps(asdict(scores)))
        return
    print(f"{'':8}{'P':>7}{'R':>7}{'F1':>7}")
    for name, score in (("MUC", scores.muc), ("B-cubed", scores.bcub), ("CEAF-e", scores.ceafe)):
        print(f"{name:8}{score.p:7.2f}{score.r:7.2f}{score.f1:7.2f}")
    print(f"{'CoNLL':22}{scores.conll:7.2f}")
