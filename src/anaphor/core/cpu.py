"""What this machine's processor is."""

from functools import cache
from pathlib import Path


@cache
def cpu_description() -> str:
    """Return Linux's account of its maker, name and instructions. Other systems give ""."""
    path = Path("/proc/cpuinfo")
    return path.read_text() if path.exists() else ""
