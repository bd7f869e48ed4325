from pathlib import Path

from anaphor import Translation
from anaphor.engines.llm.server import REPLY
from anaphor.evaluation.failed_requests import may_pass, read_failed


def test_a_servers_cached_reply_opens():
    stored = REPLY.read(Path(__file__).parent / "set8/reply.json")
    assert Translation(**stored) == Translation("Sie ist", fault="cut at the token limit")
    stored = REPLY.read(Path(__file__).parent / "set13/reply.json")
    assert stored == {"text": "Sie ist alt.", "prompt_tokens": 31}


def test_the_failed_requests_beside_an_output_open():
    output = Path(__file__).parent / "set11/test.txt"
    assert read_failed(output) == {1: "broken off", 4: "refused"} and may_pass(output)
