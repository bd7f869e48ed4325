"""What an LLM is asked."""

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


@dataclass(frozen=True)
class Prompt:
    """A template for requests, with the codes of the two languages."""

    template: str
    src: str
    tgt: str

    def ask(self, source: str) -> str:
        """One pass fills the fields, so braces in the source stay text."""
        values = source, language_name(self.src), language_name(self.tgt)
        return _FIELD.sub(lambda found: values[_FIELDS.index(found[1])], self.template)


def read_template(path: str) -> str:
    """Read a user's template, and check its fields."""
    lines = [*read_lines(path)]
    for number, line in enumerate(lines, start=1):
        for name in {*_FIELD.findall(line)} - {*_FIELDS}:
            raise AnaphorError(f"unknown field '{name}'", suggest(name, _FIELDS), path, number)
    if "{source}" not in (template := "\n".join(lines).strip()):
        raise AnaphorError("the prompt has no place for the text", "Add {source}", path)
    return template
