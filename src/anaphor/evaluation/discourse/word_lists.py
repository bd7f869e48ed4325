"""A language's words for the discourse metrics, from `text/languages/` or a user's file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import Stemmer

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import Section
from anaphor.evaluation.metric import NotApplicableError, Segments, shared
from anaphor.text.language_files import language_file


@dataclass(frozen=True)
class Gender(Section):
    """`singular` and `plural` have a pronoun for each role, in one order for all genders."""

    singular: str
    plural: str
    determiners: str = ""  # in the singular
    endings: str = ""


@dataclass(frozen=True)
class WordList(Section):
    """docs/cases.md explains the keys. Words stand in one string, with spaces between."""

    familiar: str = ""
    polite: str = ""
    polite_if_addressed: str = ""
    polite_for: dict[str, str] = field(default_factory=dict)
    exceptions: str = ""
    inside_words: bool = False
    pronouns: str = ""
    function_words: str = ""
    stemmer: str | None = None
    translations: dict[str, str] = field(default_factory=dict)
    genders: dict[str, Gender] = field(default_factory=dict)
    impersonal: str = ""
    impersonal_after: str = ""
    impersonal_before: tuple[re.Pattern[str], ...] = ()
    agreeing: tuple[re.Pattern[str], ...] = ()
    plural_determiners: str = ""
    plural_endings: str = ""  # single letters, of which every plural has one
    capitalised_nouns: bool = False
    before_nouns: str = ""
    muda_familiar: str = ""
    muda_polite: str = ""
    muda_pronouns: dict[str, str] = field(default_factory=dict)
    muda_tenses: str = ""
    tagger: str | None = None

    def __post_init__(self) -> None:
        rows = (row for gender in self.genders.values() for row in (gender.singular, gender.plural))
        if len({len(row.split()) for row in rows}) > 1:
            cause = "the genders have unlike numbers of pronouns"
            raise AnaphorError(cause, "Give each `singular` and `plural` one for every role")
        if self.stemmer not in (None, *Stemmer.algorithms()):
            known = ", ".join(Stemmer.algorithms())
            raise AnaphorError(f"there is no stemmer '{self.stemmer}'", f"Choose from: {known}")


def word_list(lang: str, path: str | None = None) -> WordList:
    """Read a user's list at `path`, or else ours. A language that has no file has no words."""
    from anaphor.core.validation import blaming, parse  # slow to import, and BLEU does without
    from anaphor.core.yaml_files import read_yaml

    file = Path(path) if path else language_file(lang, "words.yaml")
    if not (path or file.is_file()):
        return WordList()
    with blaming(file):
        return parse(WordList, read_yaml(file) or {})


@shared
def target_list(segments: Segments) -> WordList:
    """Return the words of a test set's target language."""
    return word_list(segments.lang, segments.word_list)


def listed(segments: Segments, *keys: str) -> WordList:
    """Return the target language's words, or refuse if it has none under any of `keys`."""
    words = target_list(segments)
    if not any(getattr(words, key) for key in keys):
        cause = f"the word list of '{segments.lang}' has no `{keys[0]}`"
        raise NotApplicableError(cause, "Give your own with --words, or under `word_lists`")
    return words
