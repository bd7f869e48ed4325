import os
import pty
import re
import subprocess
import sys

_COMMAND = """
from anaphor.cli import messages
from anaphor.core import progress

progress._SECONDS_BETWEEN_RECORDS = 0
meter = progress.Meter("scoring [a]", None, "lines")
with messages.shown():
    meter.reach(1)
    meter.report()
    progress.log.warning("careful")
    progress.Meter("decoding", None, "lines").report()
    with messages.progress_erased():
        print("result", flush=True)
    progress.Meter("unfinished", None, "lines").report()
"""


def test_a_terminal_has_one_line_of_progress_that_gives_way_to_messages():
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [sys.executable, "-c", _COMMAND],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={"TERM": "xterm", "PYTHONPATH": os.pathsep.join(sys.path)},
        check=True,
    )
    shown = re.sub(r"\x1b\[\?25[hl]|\r", "", os.read(screen, 10_000).decode())  # less the cursor
    for descriptor in (screen, terminal):
        os.close(descriptor)
    assert done.stdout == b"result\n"
    assert "scoring [a]: 1 lines" in shown and "unfinished: 0 lines" in shown
    not_erased = re.sub(r"[^\n]*?(\n\x1b\[1A)?\x1b\[2K", "", shown)
    assert not_erased == "anaphor: careful\n"
