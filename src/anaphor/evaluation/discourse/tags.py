"""The words of a translation that depend on context, for a page to mark."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from anaphor.evaluation.discourse.formality import FAMILIAR, POLITE, forms_of_address
from anaphor.evaluation.discourse.muda import tag_cohesion, tag_verb_form
from anaphor.evaluation.discourse.word_lists import Word, listed, target_words
from anaphor.evaluation.metric import NotApplicableError, Segments

_REGISTERS = {FAMILIAR: "familiar", POLITE: "polite"}


def tagged_words(segments: Segments, lines: Sequence[str]) -> list[dict[Word, str]]:
    """Give each word one tag at most. A tag that the language or the text rules out is left off."""
    split = segments.once(target_words, lines)
    tags: list[dict[Word, str]] = [{} for _ in lines]
    taggers = {"verb form": tag_verb_form, "repeated word": tag_cohesion, "pronoun": _tag_pronouns}
    for tag, tagger in taggers.items():
        with suppress(NotApplicableError):
            for own, words, marked in zip(tags, split, segments.once(tagger, lines), strict=True):
                own.update((words[number], tag) for number in marked)
    with suppress(NotApplicableError):
        for own, forms in zip(tags, segments.once(forms_of_address, lines), strict=True):
            own.update((word, _REGISTERS[kind]) for word, kind in forms if kind in _REGISTERS)
    return tags


def _tag_pronouns(segments: Segments, lines: Sequence[str]) -> list[set[int]]:
    pronouns = {*listed(segments, "pronouns").pronouns.split()}
    return [
        {number for number, word in enumerate(line) if word.text.lower() in pronouns}
        for line in segments.once(target_words, lines)
    ]
