"""What the decoder keeps between the steps of a search.

A window's hypotheses form a tree, and each token of the tree has one slot. A hypothesis reads
the slots of its ancestors through a mask. So reordering the beam copies no keys, and what
hypotheses have in common, such as a forced prefix, is stored and read once. New tokens take the
slots of branches that have died.
"""

from __future__ import annotations

from itertools import chain

import torch
from torch import Tensor, nn

from anaphor.core.symbols import SEPARATOR
from anaphor.model.attention import History, KeysValues
from anaphor.model.sentences import DecoderView

_SPARE_SLOTS = 64


class SearchCache:
    """
    src:         [batch, src] ids.
    source:      each layer's keys and values of the source, [batch, head, src, head width].
    source_mask: [batch, 1, 1, src]
    newest:      [batch, newest] the slots of the tokens that were added last.
    ancestry:    [batch, newest, slot] True on each one's own slot and on its ancestors'.
    positions:   [batch, slot] each token's position in its hypothesis.
    sentences:   [batch, slot] the separators among it and its ancestors.
    """

    def __init__(
        self, src: Tensor, source: list[KeysValues], source_mask: Tensor, width: int, aligns: bool
    ) -> None:
        """A layer's self-attention must have the heads of its cross-attention.

        Each token leaves a trace for a coreference head to read: its top state [width], or if the
        cache `aligns`, its alignment [src].
        """
        self.aligns = aligns
        self.src, self.source, self.source_mask = src, source, source_mask
        self.ancestry = src.new_zeros(len(src), 1, 0, dtype=torch.bool)
        self.newest = self.positions = self.sentences = src.new_zeros(len(src), 0)
        self._separators = self.positions.bool()
        # Each is [batch, head, room, width]: all layers' keys and values, then the traces.
        self._stores = [each[:, :, :0] for each in chain(*source)]
        self._stores.append(
            source[0][0].new_empty(len(src), 1, 0, src.size(1) if aligns else width)
        )

    @property
    def histories(self) -> list[History]:
        used = [store[:, :, : self.positions.size(1)] for store in self._stores[:-1]]
        return [History(*each, self.newest) for each in zip(used[::2], used[1::2], strict=True)]

    @property
    def view(self) -> DecoderView:
        positions, sentences = (
            each.gather(1, self.newest) for each in (self.positions, self.sentences)
        )
        return DecoderView(
            self.src,
            self.source_mask,
            positions,
            self.positions,
            sentences,
            self.sentences,
            self.ancestry,
        )

    def add_trees(self, tokens: Tensor, ancestry: Tensor) -> None:
        """Give slots to tokens [batch, token], below the hypotheses that there are.

        ancestry: [batch or 1, token, token] their relations among themselves.
        """
        (batch, count), alive = tokens.shape, self.ancestry.any(1)
        if (missing := int(alive.sum(1).max()) + count - alive.size(1)) > 0:
            self._add_slots(missing)
            alive = nn.functional.pad(alive, (0, missing))
        self.newest = alive.byte().argsort(dim=1, stable=True)[:, :count]
        self.ancestry = self.ancestry.expand(-1, count, -1).scatter(
            2, self.newest[:, None].expand(-1, count, -1), ancestry.expand(batch, -1, -1)
        )
        self._separators = self._separators.scatter(1, self.newest, tokens == SEPARATOR)
        ends = (self.ancestry & self._separators[:, None]).sum(2)
        self.positions = self.positions.scatter(1, self.newest, self.ancestry.sum(2) - 1)
        self.sentences = self.sentences.scatter(1, self.newest, ends)

    def add_step(self, tokens: Tensor) -> None:
        """Give a slot to the next token of each hypothesis, [batch, beam]."""
        apart = torch.eye(tokens.size(1), dtype=torch.bool, device=tokens.device)
        self.add_trees(tokens, apart[None])

    def branch(self, real: Tensor) -> None:
        """Let all hypotheses grow from a prefix that was added first, with the mask `real`."""
        self.ancestry = real[:, None]

    def keep_traces(self, traces: Tensor) -> None:
        """Store those of the newest tokens, [batch, newest, trace]."""
        self._stores[-1][:, 0].scatter_(1, self.newest[..., None].expand_as(traces), traces)

    def paths(self, rows: Tensor, beams: Tensor) -> list[Tensor]:
        """Return the traces [token, trace] of hypothesis `beams[i]` of each of `rows`."""
        ancestry = self.ancestry[rows, beams]
        path, slot = ancestry.nonzero(as_tuple=True)
        order = (path * ancestry.size(1) + self.positions[rows[path], slot]).argsort()
        return list(self._stores[-1][rows[path], 0, slot[order]].split(ancestry.sum(1).tolist()))

    def advance(self, windows: Tensor, parents: Tensor) -> None:
        """Keep rows `windows` [kept], whose hypotheses continue `parents` [kept, beam].

        Only the rows that change their place are copied.
        """
        self.ancestry = self.ancestry[windows[:, None], parents]
        if len(windows) == len(self.src):
            return
        moved = (windows != torch.arange(len(windows), device=windows.device)).nonzero()[:, 0]

        def keep(rows: Tensor) -> Tensor:
            rows.index_copy_(0, moved, rows.index_select(0, windows[moved]))
            return rows[: len(windows)]

        self.source = [(keep(keys), keep(values)) for keys, values in self.source]
        self._stores = [keep(store) for store in self._stores]
        self.src, self.source_mask = self.src[windows], self.source_mask[windows]
        self.positions, self.sentences = self.positions[windows], self.sentences[windows]
        self._separators = self._separators[windows]

    def _add_slots(self, count: int) -> None:
        self.ancestry, self.positions, self.sentences, self._separators = (
            nn.functional.pad(each, (0, count))
            for each in (self.ancestry, self.positions, self.sentences, self._separators)
        )
        slots, room = self.positions.size(1), self._stores[0].size(2)
        if slots > room:
            more = slots - room + max(_SPARE_SLOTS, room // 4)
            self._stores = [nn.functional.pad(store, (0, 0, 0, more)) for store in self._stores]
