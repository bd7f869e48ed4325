"""Translating windows with an exported folder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.decoding.nbest import Candidate
from anaphor.engines.ctranslate2.conversion import ctranslate2
from anaphor.engines.ctranslate2.folder import read_export_card

Sentences = list[list[int]]


@dataclass(frozen=True)
class _Written:
    """A window's translation, or its first sentences. Each ends in SEPARATOR or EOS."""

    ids: tuple[int, ...] = ()
    log_prob: float = 0.0

    def score(self, settings: DecodingSettings) -> float:
        return self.log_prob / len(self.ids) ** settings.length_penalty


@dataclass(frozen=True)
class _Request:
    source: Sentences
    written: _Written
    limit: int  # of the tokens that may follow


# Takes requests by their window's number, the token that ends them, and tokens to forbid.
Search = Callable[
    [Mapping[int, _Request], int, Sequence[int]], Iterator[tuple[int, list[_Written]]]
]


class ExportedModel:
    """CTranslate2's search has no separator constraint. It writes each window freely, and one in
    which no hypothesis keeps to the constraint is written again, a sentence at a time."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        card = read_export_card(folder)
        self.card, self._frame, self._positions = card.model, card.architecture, card.positions
        try:
            self._engine = ctranslate2().Translator(
                str(folder),
                device.type,
                device_index=device.index or 0,
                intra_threads=torch.get_num_threads(),
            )
        except (RuntimeError, ValueError, MemoryError) as error:
            raise AnaphorError(
                f"CTranslate2 cannot open this ({error})", "Export the model again", folder
            ) from error

    def translate(
        self,
        windows: WindowSet,
        settings: DecodingSettings,
        detokenize: Callable[[Sequence[int]], str],
        batch_tokens: int | None,
    ) -> list[Candidate]:
        """Return the best translation of each window."""
        sources = dict(enumerate(map(_split, windows.batch(np.arange(len(windows))).src.tolist())))
        places = range(windows.size) if windows.whole_target else [windows.back]
        search = partial(self._search, settings=settings, batch_tokens=batch_tokens or BATCH_TOKENS)
        found = _whole_windows(search, sources, settings) if len(places) > 1 else {}
        rest = {number: source for number, source in sources.items() if number not in found}
        found |= _by_sentence(search, rest, places, settings)

        candidates = []
        for number, source in sources.items():
            sentence = _split(found[number].ids)[places.index(windows.back)]
            cut = 0 < _limit(source[windows.back], settings) <= len(sentence)
            score = found[number].score(settings)
            candidates.append(Candidate(detokenize(sentence), score, None, cut))
        return candidates

    def _search(
        self,
        requests: Mapping[int, _Request],
        end: int,
        banned: Sequence[int],
        settings: DecodingSettings,
        batch_tokens: int,
    ) -> Iterator[tuple[int, list[_Written]]]:
        """Yield the hypotheses for each request. One that reaches its limit lacks the `end`.

        A call has one pair of length limits, so requests are grouped by theirs.
        """
        frame, groups = self._frame.tgt_prefix[1:], defaultdict(list)
        for number, request in requests.items():
            groups[len(frame) + len(request.written.ids), request.limit].append(number)
        for (forced, limit), numbers in groups.items():
            chosen = [requests[number] for number in numbers]
            results = self._engine.translate_batch(
                [self._tokens(request.source) for request in chosen],
                [[*map(str, (*frame, *request.written.ids))] for request in chosen]
                if forced
                else None,
                max_batch_size=max(1, batch_tokens // settings.beam),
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
                max_decoding_length=min(forced + limit, self._positions),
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
        ids = (*self._frame.src_prefix, *joined, EOS, *self._frame.src_suffix)
        if len(ids) > self._positions:
            raise AnaphorError(
                f"a window is longer than this export's {self._positions:,} positions",
                "Split long sentences, or lower window.max_tokens",
            )
        return [*map(str, ids)]


def _whole_windows(
    search: Search, sources: Mapping[int, Sentences], settings: DecodingSettings
) -> dict[int, _Written]:
    """Return the best hypothesis that keeps to the constraint, for the windows that have one."""
    requests = {
        number: _Request(source, _Written(), sum(_limit(ids, settings) + 1 for ids in source))
        for number, source in sources.items()
    }
    return {
        number: allowed[0]
        for number, hypotheses in search(requests, EOS, [])
        if (
            allowed := [
                found for found in hypotheses if _fits(found.ids, sources[number], settings)
            ]
        )
    }


def _by_sentence(
    search: Search,
    sources: Mapping[int, Sentences],
    places: Sequence[int],
    settings: DecodingSettings,
) -> dict[int, _Written]:
    """Translate the sentences at `places` in turn, each going on from the best so far."""
    best = dict.fromkeys(sources, _Written())
    for place in places:
        end, banned = (EOS, SEPARATOR) if place == places[-1] else (SEPARATOR, EOS)
        requests = {
            number: _Request(source, best[number], _limit(source[place], settings))
            for number, source in sources.items()
            if source[place]
        }
        for number in sources.keys() - requests.keys():
            best[number] = replace(best[number], ids=(*best[number].ids, end))
        for number, hypotheses in search(requests, end, [banned]):
            ended = (
                found if found.ids[-1] == end else replace(found, ids=(*found.ids, end))
                for found in hypotheses
            )
            best[number] = max(ended, key=lambda found: found.score(settings))
    return best


def _split(ids: Sequence[int]) -> Sentences:
    sentences: Sentences = [[]]
    for token in ids:
        if token == SEPARATOR:
            sentences.append([])
        elif token not in (EOS, PAD):
            sentences[-1].append(token)
    return sentences


def _limit(source: Sequence[int], settings: DecodingSettings) -> int:
    return int(len(source) * settings.max_length_ratio) + settings.max_length_extra if source else 0


def _fits(ids: Sequence[int], source: Sentences, settings: DecodingSettings) -> bool:
    """Whether `SentenceConstraint` allows this translation."""
    written = _split(ids)
    if ids[-1] != EOS or len(written) != len(source):
        return False
    return all(
        bool(original) <= len(sentence) <= _limit(original, settings)
        for sentence, original in zip(written, source, strict=True)
    )
