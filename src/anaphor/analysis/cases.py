"""The cases of a parallel corpus: as records, and as a suite."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from anaphor.core.documents import ContrastiveExample, Document
from anaphor.core.errors import AnaphorError
from anaphor.evaluation.checks import require_languages
from anaphor.evaluation.discourse.case import GENDER, REGISTER, TERM, Case, Word
from anaphor.evaluation.discourse.formality import find_register
from anaphor.evaluation.discourse.gender import find_gender
from anaphor.evaluation.discourse.terms import find_terms
from anaphor.evaluation.metric import NotApplicableError, Segments

FIELDS = (
    *("sentence", "document", "kind", "source_word", "word"),
    *("cue_sentence", "cue_source", "cue_target"),
)
FARTHEST_CUE = 3  # sentences, in a suite
_FINDERS = {GENDER: find_gender, REGISTER: find_register, TERM: find_terms}


class CorpusCases:
    """The words of a parallel corpus that an earlier sentence decides.

    `cases` are in the order of the text, and their lines count all of its sentences from 0. `kinds`
    are those that its languages can have.
    """

    def __init__(
        self, documents: Sequence[Document], src: str, tgt: str, word_list: str | None = None
    ) -> None:
        if any(len(document.src) != len(document.tgt) for document in documents):
            raise AnaphorError("cases are found in translated text", "Give a parallel corpus")
        # A cue may stand in a sentence that is there only as context.
        whole = [replace(document, context=0, lookahead=0) for document in documents]
        self.segments = Segments.of(whole, (), tgt, src, word_list)
        require_languages(self.segments)
        self._places = [(document, n) for document in documents for n in range(len(document.src))]
        found = {}
        for kind, find in _FINDERS.items():
            with suppress(NotApplicableError):
                found[kind] = find(self.segments)
        if not found:
            cause = f"no kind of case is known for {src}-{tgt}"
            raise AnaphorError(cause, "List the target language's words; docs/cases.md says how")
        self.kinds = [*found]
        cases = (case for kind in self.kinds for case in found[kind] if self._is_scored(case))
        self.cases = sorted(cases, key=lambda case: case.word.line)

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield each case as `anaphor cases --json` prints it."""
        return (case_record(case, self._places[case.word.line][0].id) for case in self.cases)

    def examples(self) -> Iterator[ContrastiveExample]:
        """Yield each case that has a rival and a near cue. The first candidate is the reference."""
        for case in self.cases:
            word = case.word.target
            assert word and case.cue
            document, number = self._places[case.word.line]
            distance = case.word.line - case.cue.line
            if case.rivals and distance <= FARTHEST_CUE:
                window = slice(max(0, number - FARTHEST_CUE), number + 1)
                *context, right = document.tgt[window]
                wrong = [_with_rival(right, word, rival) for rival in case.rivals]
                yield ContrastiveExample(
                    f"{case.kind}-{case.word.line + 1}-{word.start}",
                    document.src[window],
                    [[*context, sentence] for sentence in (right, *wrong)],
                    0,
                    distance,
                )

    def _is_scored(self, case: Case) -> bool:
        document, number = self._places[case.word.line]
        return number in document.scored


def case_record(case: Case, document: str) -> dict[str, Any]:
    """Return a case with the keys `FIELDS`. Sentences count from 1."""
    word, cue = case.word, case.cue
    values = (
        *(word.line + 1, document, case.kind, _text(word.source), _text(word.target)),
        *((cue.line + 1, _text(cue.source), _text(cue.target)) if cue else (None, "", "")),
    )
    return dict(zip(FIELDS, values, strict=True))


def _text(word: Word | None) -> str:
    return word.text if word else ""


def _with_rival(sentence: str, word: Word, rival: str) -> str:
    """The rival gets a capital where the word opens a sentence."""
    before = sentence[: word.start]
    if word.text[0].isupper() and not (before.rstrip()[-1:].isalnum() or before.endswith(", ")):
        rival = rival[0].upper() + rival[1:]
    return before + rival + sentence[word.end :]
