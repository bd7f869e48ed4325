import json

import pytest

from tests.parallel_text import ENGLISH, GERMAN


@pytest.mark.slow
def test_it_times_the_default_metrics_and_gets_sacrebleus_scores(anaphor, tmp_path):
    files = {
        "sources/en-de.txt": ENGLISH,
        "references/en-de.refA.txt": GERMAN,
        "documents/en-de.docs": [f"news\t{name}" for name in "aabbccddeeff"],
        "system-outputs/en-de/first.txt": [line[2:] for line in GERMAN],
        "system-outputs/en-de/second.txt": [line[:-5] for line in GERMAN],
    }
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    result = json.loads(anaphor("bench", "compare", "--data", tmp_path, "--json").out)
    assert result["systems"] == 2 and result["largest_score_gap"] < 1e-4
    assert result["default_metrics"]["seconds"] > 0
