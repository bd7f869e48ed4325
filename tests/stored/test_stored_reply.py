from pathlib import Path

from anaphor.engines.llm.chat import Reply
from anaphor.engines.llm.server import REPLY


def test_a_servers_cached_reply_opens():
    stored = REPLY.read(Path(__file__).parent / "set8/reply.json")
    assert Reply(**stored) == Reply("Sie ist", fault="cut at the token limit")
