"""What an LLM is asked, and which part of its reply is the translation."""

from __future__ import annotations

import re
from dataclasses import dataclass

from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.languages import language_name
from anaphor.core.lines import read_lines

DEFAULT_TEMPLATE = (
    "Translate this {src_lang} text into {tgt_lang}. Reply with the translation alone.\n\n{source}"
)

_FIELDS = ("source", "src_lang", "tgt_lang")
_FIELD = re.compile(r"\{(\w+)\}")
_ASIDES = re.compile(r"<think>.*?(?:</think>|\Z)|^```\w*$", re.DOTALL | re.MULTILINE)
_QUOTES = '"“”„«»'


@dataclass(frozen=True)
class Prompt:
    template: str
    src: str
    tgt: str

    @classmethod
    def read(cls, path: str, src: str, tgt: str) -> Prompt:
        lines = [*read_lines(path)]
        for number, line in enumerate(lines, start=1):
            for name in {*_FIELD.findall(line)} - {*_FIELDS}:
                raise AnaphorError(f"unknown field '{name}'", suggest(name, _FIELDS), path, number)
        if "{source}" not in (template := "\n".join(lines).strip()):
            raise AnaphorError("the prompt has no place for the text", "Add {source}", path)
        return cls(template, src, tgt)

    def ask(self, source: str) -> str:
        """One pass fills the fields, so braces in the source stay text."""
        values = source, language_name(self.src), language_name(self.tgt)
        return _FIELD.sub(lambda found: values[_FIELDS.index(found[1])], self.template)


def without_preamble(reply: str, source: str) -> str:
    """Drop the model's thoughts, code fences, and a first line such as "Here it is:"."""
    text = _ASIDES.sub("", reply).strip()
    first, _, rest = text.partition("\n")
    announces = first.rstrip("* ").endswith((":", "：")) and rest.strip()
    return rest.strip() if announces and not source.partition("\n")[0].endswith(":") else text


def as_one_line(reply: str, source: str) -> str:
    """Also drop what follows the first paragraph, and quotes that the source does not have."""
    line = " ".join(re.split(r"\n\s*\n", without_preamble(reply, source))[0].split())
    is_quoted = len(line) > 1 and line[0] in _QUOTES and line[-1] in _QUOTES
    return line[1:-1] if is_quoted and not {*source} & {*_QUOTES} else line
