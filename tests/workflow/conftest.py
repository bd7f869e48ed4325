import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def command():
    """Run `anaphor` as a user does, in a process of its own."""

    def run(folder, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "anaphor", *map(str, arguments)],
            cwd=folder,
            env={key: value for key, value in os.environ.items() if key != "ANAPHOR_MIRROR"},
            capture_output=True,
            text=True,
            check=False,
        )

    return run
