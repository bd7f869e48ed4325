"""The words of a translation that depend on context, for a page to mark."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from anaphor.evaluation.discourse.formality import UNDECIDED, forms_of_address
from anaphor.evaluation.discourse.muda import tag_cohesion, tag_verb_form
from anaphor.evaluation.discourse.split_text import Word, target_text
from anaphor.evaluation.discourse.word_lists import listed
from anaphor.evaluation.metric import NotApplicableError, Segments


def tagged_words(segments: Segments, lines: Sequence[str]) -> list[dict[Word, str]]:
    """Give each word one tag at most. A tag that the language or the text rules out is left off."""
    text = target_text(segments, lines)
    tags: list[dict[Word, str]] = [{} for _ in lines]
    taggers = {"verb form": tag_verb_form, "repeated word": tag_cohesion, "pronoun": _tag_pronouns}
    for tag, tagger in taggers.items():
        with suppress(NotApplicableError):
            for number in segments.once(tagger, lines):
                tags[text.line[number]][text.word(number)] = tag
    with suppress(NotApplicableError):
        for line, forms in segments.once(forms_of_address, lines).items():
            tags[line].update(form for form in forms if form.register != UNDECIDED)
    return tags


def _tag_pronouns(segments: Segments, lines: Sequence[str]) -> list[int]:
    pronouns = {*listed(segments, "pronouns").pronouns.split()}
    return target_text(segments, lines).where(pronouns.__contains__).nonzero()[0].tolist()
