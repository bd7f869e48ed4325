"""Keeping the second reading of a file from repeating the messages of the first."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quietly(package: str) -> Iterator[None]:
    """Within the block, a package logs only its errors."""
    logger = logging.getLogger(package)
    before = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(before)
