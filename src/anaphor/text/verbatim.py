"""What must come through a translation as it is: addresses, code, placeholders and numbers."""

import re
from functools import lru_cache

_PRINTED = r"[!#-&*-;=?-Z_a-z~]"  # ASCII without space, brackets and quotes
_ADDRESS = (
    rf"(?:https?://|ftp://|www\.|(?<![\w.-])\w[\w.-]*\.[a-z]{{2,3}}/(?=\w)){_PRINTED}*[\w/]"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w/])~?(?:/[\w.-]*\w){2,}|\b[A-Z]:(?:\\[\w.-]*\w)+|(?<!\S)@\w{2,}"
)
_PLACEHOLDER = (
    r"`[^`]+`|[$%]?\{+ ?[\w.:!]* ?\}+|\$[A-Z_]{2,}\b|\b\w+\(\)|\b[a-z]+(?:_[a-z]+)+\b"
    r"|(?<![\d%])%(?:\(\w+\)|\d\$)?\d*(?:\.\d+)?(?:l?[sdif]\b|@)"
)
VERBATIM = re.compile(f"{_ADDRESS}|{_PLACEHOLDER}", re.ASCII)
_NUMBER = re.compile(r"\d+(?:[.,'’٫٬]\d+|\s\d{3}(?!\d))*")
# Translators rightly spell out or convert times of day, decades, ordinals and imperial measures.
_PLAIN_NUMBER = re.compile(
    r"(?<![\w:.,])(?!\d\d?\.[0-5]\d\b)\d+(?:[.,]\d+)*(?![\w:]|[.,]\d)"
    r"(?![ -](?:mph|mile|pound|f[eo]+t|inch|yard|acre|gallon|degree))"
)
_FEWEST_DIGITS = 2  # but for zeros: "3" and "500" are often words


@lru_cache(maxsize=2**14)  # each system of a comparison has the same sources
def verbatim_items(source: str) -> tuple[re.Match[str], ...]:
    """Return the items of a source, in order."""
    rest = VERBATIM.sub(lambda item: " " * len(item[0]), source)
    numbers = (n for n in _PLAIN_NUMBER.finditer(rest) if len(_digits(n[0])) >= _FEWEST_DIGITS)
    return tuple(sorted([*VERBATIM.finditer(source), *numbers], key=re.Match.start))


def lost_items(source: str, translation: str) -> list[str]:
    """A number may change its separators, its script and its unit, as 1,250,000 does in 125万."""
    missing = [item[0] for item in verbatim_items(source) if item[0] not in translation]
    if not missing:
        return []
    numbers = _NUMBER.findall(translation)
    written = {_digits(part) for number in numbers for part in (number, *number.split())}
    written.add(_digits("".join(numbers)))
    return [item for item in missing if not (_NUMBER.fullmatch(item) and _digits(item) in written)]


def _digits(number: str) -> str:
    return "".join(str(int(digit)) for digit in number if digit.isdecimal()).strip("0")
