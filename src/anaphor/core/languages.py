"""Language codes."""

from __future__ import annotations

import re


def language(code: str) -> str:
    """Return a code without its region or script: "zh" for "zh-CN" and "zh_Hans"."""
    return re.split("[-_]", code)[0].lower()
