"""Test suites: the published ones, and a JSON Lines form for a user's own."""

from anaphor.corpus.suites.contrastive import read_suite
from anaphor.corpus.suites.stored import write_suite

__all__ = ["read_suite", "write_suite"]
