"""set12 holds the probe of a toy engine on 12 synthetic documents."""

from pathlib import Path

from anaphor.analysis.probe_verdict import Evidence, Findings


def test_probe():
    verdict = Findings([Evidence.load(Path(__file__).parent / "set12/test.probe.jsonl")]).verdict()
    assert verdict.uses_context and verdict.text.startswith("12 of the 24 sentences were given")
