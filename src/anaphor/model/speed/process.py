"""Sharing cores with other programs."""

from __future__ import annotations

import os


def limit_spinning() -> None:
    """Make torch's idle threads sleep soon, here and in child processes. Call before its import.

    By default they spin for milliseconds after each operation. When another program takes one of
    the cores, they spin away the time of the thread that they wait for, and training all but stops.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
