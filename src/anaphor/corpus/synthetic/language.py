"""Puts a sentence pattern into words, from a language's data file.

To add a language, copy a file in languages/ to CODE.yaml, and translate it:

- `words` has, for each slot that you use, the forms of each word of en.yaml. A bare string is the
  form `word`.
- `classes` has the forms that all words of a `class` share. Those of `thing` are the genders.
- `patterns` translates each pattern, whose first letter is capitalised for you. `{thing.object}`
  is the form `object` of the word in the slot `thing`, `{.word}` is another form of the same word,
  and `{adjective.{thing.gender}}` expresses agreement.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from anaphor.core.documents import Span
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.yaml_files import read_yaml

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(
    sorted(path.stem for path in _FOLDER.glob("languages/*.yaml") if path.stem != "en")
)

# {slot.form}, where the form may itself be a {slot.form}, and no slot means "this same word".
_REFERENCE = re.compile(r"\{(\w*)\.(\w+|\{\w+\.\w+\})\}")
_FIRST_LETTER = re.compile(r"\w")

Forms = Mapping[str, str]


@dataclass(frozen=True)
class Language:
    classes: Mapping[str, Forms]
    words: Mapping[str, Mapping[str, Forms]]  # by slot, then by the word's English key
    patterns: Mapping[str, str]
    tags: Mapping[str, str]

    @property
    def genders(self) -> list[str]:
        """The classes that things fall into."""
        return sorted({forms.get("class", "") for forms in self.words["thing"].values()})

    def say(self, pattern: str, words: Mapping[str, str], gender: str | None = None) -> str:
        """Word a sentence. With `gender`, pretend that the thing in it is of that class."""
        slots = self._look_up(words)
        if gender is not None:
            slots["thing"] = {**slots["thing"], "class": gender}
        text = self._expand(self.patterns[pattern], slots, "", 0, [])
        return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), text, count=1)

    def locate(self, pattern: str, words: Mapping[str, str]) -> list[tuple[str, Span]]:
        """Return the characters that each slot fills in the sentence."""
        found: list[tuple[str, Span]] = []
        self._expand(self.patterns[pattern], self._look_up(words), "", 0, found)
        return found

    def _look_up(self, words: Mapping[str, str]) -> dict[str, Forms]:
        return {slot: self.words[slot][word] for slot, word in words.items() if slot in self.words}

    def _expand(
        self,
        template: str,
        slots: Mapping[str, Forms],
        own_slot: str,
        start: int,
        found: list[tuple[str, Span]],
    ) -> str:
        if "{" not in template:
            return template
        text, *rest = _REFERENCE.split(template)
        for slot, form, literal in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            forms = slots[slot or own_slot]
            name = self._expand(form, slots, own_slot, 0, [])
            value = forms[name] if name in forms else self.classes[forms["class"]][name]
            at = start + len(text)
            filling = self._expand(value, slots, slot or own_slot, at, found)
            if slot:
                found.append((slot, (at, at + len(filling))))
            text += filling + literal
        return text


@cache
def load_language(code: str) -> Language:
    """Read a language's words and patterns."""
    if code != "en" and code not in LANGUAGES:
        raise AnaphorError(f"the synthetic corpus has no '{code}'", suggest(code, LANGUAGES))
    data = read_data(f"languages/{code}.yaml")
    words = {
        slot: {
            key: {"word": word} if isinstance(word, str) else word for key, word in entries.items()
        }
        for slot, entries in data["words"].items()
    }
    tags = {token: tag for tag, tokens in data.get("tags", {}).items() for token in tokens.split()}
    return Language(data.get("classes", {}), words, data["patterns"], tags)


def read_data(name: str) -> dict[str, Any]:
    """Return one of the YAML files that lie beside this module."""
    return read_yaml(_FOLDER / name)
