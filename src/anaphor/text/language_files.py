"""A language's words are data, in `languages/CODE/`. It may have any of three files:

pronouns.txt    what the pronoun metrics count, and for English what the `rules` annotator knows
words.yaml      genders, forms of address and function words, for cases (docs/cases.md)
negatives.yaml  the pronouns that the aligned head learns to tell apart (docs/systems.md)

The first is plain text, since it is read in environments that have no YAML parser.
"""

from pathlib import Path

from anaphor.core.languages import base_language

_FOLDER = Path(__file__).parent / "languages"


def language_file(lang: str, name: str) -> Path:
    """Return where a language's file of that name is, if it has one."""
    return _FOLDER / base_language(lang) / name


def languages_with(name: str) -> list[str]:
    """Return the codes of the languages that have a file of that name."""
    return sorted(path.parent.name for path in _FOLDER.glob(f"*/{name}"))


def read_lists(path: Path) -> dict[str, list[str]]:
    """Read lists of words, each of which follows its name in brackets. "#" opens a comment line."""
    lines = path.read_text(encoding="utf-8").splitlines()
    body = " ".join(line for line in lines if not line.startswith("#"))
    sections = (section.split("]") for section in body.split("[")[1:])
    return {name: words.split() for name, words in sections}


def pronoun_lists(lang: str) -> dict[str, list[str]]:
    """Return the lists of a language's pronouns.txt, by name."""
    return read_lists(language_file(lang, "pronouns.txt"))
