"""Translating windows with an exported folder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.data.windows import WindowSet
from anaphor.decoding.nbest import Candidate
from anaphor.engines.ctranslate2.folder import ExportCard

Sentences = list[list[int]]


@dataclass(frozen=True)
class _Written:
    """A window's translation, or its first sentences. Each ends in SEPARATOR or EOS."""

    ids: tuple[int, ...] = ()
    log_prob: float = 0.0

    def then(self, token: int) -> _Written:
        return _Written((*self.ids, token), self.log_prob)


@dataclass(frozen=True)
class _Request:
    source: Sentences
    written: _Written
    limit: int  # of the tokens that may follow


@dataclass(frozen=True)
class Search:
    """CTranslate2's search has no separator constraint. It writes each window freely, and one in
    which no hypothesis keeps to the constraint is written again, a sentence at a time."""

    translator: Any  # CTranslate2's
    card: ExportCard
    settings: DecodingSettings
    batch_tokens: int

    def translate(
        self, windows: WindowSet, detokenize: Callable[[Sequence[int]], str]
    ) -> list[Candidate]:
        """Return the best translation of each window."""
        sources = dict(enumerate(map(_split, windows.batch(np.arange(len(windows))).src.tolist())))
        places = range(windows.size) if windows.whole_target else [windows.back]
        found = self._whole_windows(sources) if len(places) > 1 else {}
        rest = {number: source for number, source in sources.items() if number not in found}
        found |= self._by_sentence(rest, places)

        candidates = []
        for number, source in sources.items():
            sentence = _split(found[number].ids)[places.index(windows.back)]
            cut = 0 < self._limit(source[windows.back]) <= len(sentence)
            candidates.append(
                Candidate(detokenize(sentence), self._score(found[number]), None, cut)
            )
        return candidates

    def _whole_windows(self, sources: Mapping[int, Sentences]) -> dict[int, _Written]:
        """Return the best hypothesis that keeps to the constraint, where a window has one."""
        requests = {
            number: _Request(source, _Written(), sum(self._limit(ids) + 1 for ids in source))
            for number, source in sources.items()
        }
        return {
            number: allowed[0]
            for number, hypotheses in self._search(requests, EOS, [])
            if (allowed := [found for found in hypotheses if self._fits(found, sources[number])])
        }

    def _by_sentence(
        self, sources: Mapping[int, Sentences], places: Sequence[int]
    ) -> dict[int, _Written]:
        """Translate the sentences at `places` in turn, each going on from the best so far."""
        best = dict.fromkeys(sources, _Written())
        for place in places:
            end, banned = (EOS, SEPARATOR) if place == places[-1] else (SEPARATOR, EOS)
            requests = {
                number: _Request(source, best[number], self._limit(source[place]))
                for number, source in sources.items()
                if source[place]
            }
            for number in sources.keys() - requests.keys():
                best[number] = best[number].then(end)
            for number, hypotheses in self._search(requests, end, [banned]):
                ended = (found if found.ids[-1] == end else found.then(end) for found in hypotheses)
                best[number] = max(ended, key=self._score)
        return best

    def _search(
        self, requests: Mapping[int, _Request], end: int, banned: Sequence[int]
    ) -> Iterator[tuple[int, list[_Written]]]:
        """Yield the hypotheses for each request. One that reaches its limit lacks the `end`.

        A call has one pair of length limits, so requests are grouped by theirs.
        """
        settings, frame = self.settings, self.card.architecture.tgt_prefix[1:]
        groups = defaultdict(list)
        for number, request in requests.items():
            groups[len(frame) + len(request.written.ids), request.limit].append(number)
        for (forced, limit), numbers in groups.items():
            chosen = [requests[number] for number in numbers]
            results = self.translator.translate_batch(
                [self._tokens(request.source) for request in chosen],
                [[*map(str, (*frame, *request.written.ids))] for request in chosen]
                if forced
                else None,
                max_batch_size=max(1, self.batch_tokens // settings.beam),
                batch_type="tokens",
                beam_size=settings.beam,
                num_hypotheses=settings.beam,
                length_penalty=settings.length_penalty,
                disable_unk=True,
                suppress_sequences=[[str(token)] for token in banned],
                end_token=str(end),
                return_end_token=True,
                max_input_length=0,
                min_decoding_length=forced + 1,
                max_decoding_length=min(forced + limit, self.card.positions),
                return_scores=True,
            )
            for number, request, result in zip(numbers, chosen, results, strict=True):
                hypotheses = []
                for tokens, score in zip(result.hypotheses, result.scores, strict=True):
                    # Forced tokens add nothing to CTranslate2's score, but count in its length.
                    log_prob = (
                        request.written.log_prob + score * len(tokens) ** settings.length_penalty
                    )
                    hypotheses.append(_Written(tuple(map(int, tokens[len(frame) :])), log_prob))
                yield number, hypotheses

    def _tokens(self, source: Sentences) -> list[str]:
        joined = [token for ids in source for token in (*ids, SEPARATOR)][:-1]
        ids = (*self.card.architecture.src_prefix, *joined, EOS, *self.card.architecture.src_suffix)
        if len(ids) > self.card.positions:
            raise AnaphorError(
                f"a window is longer than this export's {self.card.positions:,} positions",
                "Split long sentences, or lower window.max_tokens",
            )
        return [*map(str, ids)]

    def _score(self, written: _Written) -> float:
        return written.log_prob / len(written.ids) ** self.settings.length_penalty

    def _limit(self, source: Sequence[int]) -> int:
        ratio, extra = self.settings.max_length_ratio, self.settings.max_length_extra
        return int(len(source) * ratio) + extra if source else 0

    def _fits(self, written: _Written, source: Sentences) -> bool:
        """Whether `SentenceConstraint` allows this translation."""
        sentences = _split(written.ids)
        if written.ids[-1] != EOS or len(sentences) != len(source):
            return False
        return all(
            bool(original) <= len(sentence) <= self._limit(original)
            for sentence, original in zip(sentences, source, strict=True)
        )


def _split(ids: Sequence[int]) -> Sentences:
    sentences: Sentences = [[]]
    for token in ids:
        if token == SEPARATOR:
            sentences.append([])
        elif token not in (EOS, PAD):
            sentences[-1].append(token)
    return sentences
