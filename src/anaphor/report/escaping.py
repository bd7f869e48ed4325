"""Keeping text as text in Markdown and LaTeX."""

import re

_LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",  # like [, it would become part of the line break before it
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "−": "$-$",
        "±": r"$\pm$",
        "≈": r"$\approx$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "∅": r"$\emptyset$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
    }
)
_LIGATURE = re.compile(r"([-,])(?=\1)")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def latex(text: str) -> str:
    """A lone α or β is a symbol, which needs no Greek font. Within a word it stays a letter."""
    text = _LIGATURE.sub(r"\1{}", _one_line(text).translate(_LATEX))
    return re.sub(r"\bβ\b", r"$\\beta$", re.sub(r"\bα\b", r"$\\alpha$", text))


def markdown(text: str) -> str:
    """Escape text for one line or cell of Markdown."""
    return re.sub(r"[\\`*_~|$\[\]]|[<&](?=\S)", r"\\\g<0>", _one_line(text))


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)
