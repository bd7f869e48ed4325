"""The cases of a parallel corpus: as records, and as a suite."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from anaphor.core.documents import ContrastiveExample, Document
from anaphor.core.errors import AnaphorError
from anaphor.evaluation.discourse.case import Case
from anaphor.evaluation.discourse.cases import find_cases
from anaphor.evaluation.discourse.split_text import Word
from anaphor.evaluation.metric import Segments
from anaphor.text.identification import require_language

if TYPE_CHECKING:
    from pandas import DataFrame

FIELDS = (
    *("sentence", "document", "kind", "source_word", "word"),
    *("cue_sentence", "cue_source", "cue_target"),
)
FARTHEST_CUE = 3  # sentences, in a suite


class CorpusCases:
    """`cases` are in the order of the text, and their lines count all of its sentences from 0.
    `kinds` are those that its languages can have."""

    def __init__(
        self, documents: Sequence[Document], src: str, tgt: str, word_list: str | None = None
    ) -> None:
        if any(len(document.src) != len(document.tgt) for document in documents):
            raise AnaphorError("cases are found in translated text", "Give a parallel corpus")
        # A cue may stand in a sentence that is there only as context.
        whole = [replace(document, context=0, lookahead=0) for document in documents]
        self.segments = replace(Segments.of(whole, (), tgt), src_lang=src, word_list=word_list)
        require_language(self.segments.sources, src, "the source")
        require_language(self.segments.references, tgt, "the translation")
        self._places = [(document, n) for document in documents for n in range(len(document.src))]
        found = find_cases(self.segments)
        if not found:
            cause = f"no kind of case is known for {src}-{tgt}"
            raise AnaphorError(cause, "List the target language's words; docs/cases.md says how")
        self.kinds = [*found]
        cases = (case for kind in self.kinds for case in found[kind] if self._is_scored(case))
        self.cases = sorted(cases, key=lambda case: case.word.line)

    def records(self) -> Iterator[dict[str, Any]]:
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
    """Return it with the keys `FIELDS`. Sentences count from 1."""
    word, cue = case.word, case.cue
    values = (
        *(word.line + 1, document, case.kind, _text(word.source), _text(word.target)),
        *((cue.line + 1, _text(cue.source), _text(cue.target)) if cue else (None, "", "")),
    )
    return dict(zip(FIELDS, values, strict=True))


def cases(
    corpus: Sequence[Document], *, lang: str | None = None, src_lang: str | None = None
) -> DataFrame:
    """Return a row for each word of a parallel corpus that an earlier sentence decides.

    A corpus from `read_corpus` knows its languages; other lists of documents need them given.
    """
    import pandas

    src, tgt = src_lang or getattr(corpus, "src", None), lang or getattr(corpus, "tgt", None)
    if not (src and tgt):
        raise AnaphorError(
            "the languages of the corpus are not known", "Give `src_lang` and `lang`"
        )
    return pandas.DataFrame(CorpusCases(corpus, src, tgt).records(), columns=FIELDS)


def _text(word: Word | None) -> str:
    return word.text if word else ""


def _with_rival(sentence: str, word: Word, rival: str) -> str:
    """The rival gets a capital where the word opens a sentence."""
    before = sentence[: word.start]
    if word.text[0].isupper() and not (before.rstrip()[-1:].isalnum() or before.endswith(", ")):
        rival = rival[0].upper() + rival[1:]
    return before + rival + sentence[word.end :]
