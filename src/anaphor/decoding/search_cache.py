"""What the decoder keeps between the steps of a search.

A window's hypotheses form a tree, and each token of the tree has one slot. A hypothesis reads
the slots of its ancestors through a mask. So reordering the beam copies no keys, and what
hypotheses have in common, such as a forced prefix, is stored and read once. New tokens take the
slots of branches that have died.
"""

from itertools import chain

import torch
from torch import Tensor, nn

from anaphor.core.symbols import SEPARATOR
from anaphor.data.transfer import sent
from anaphor.model.attention import History, KeysValues
from anaphor.model.sentences import DecoderView

_SPARE_SLOTS = 64


class SearchCache:
    """The source of each window, and the tree of its hypotheses.

    src:         [batch, src] ids.
    source:      each layer's keys and values of the source, [batch, head, src, head width].
    source_mask: [batch, 1, 1, src]
    newest:      [batch, newest] the slots of the tokens that were added last.
    ancestry:    [batch, newest, slot] True on each one's own slot and on its ancestors'.
    positions:   [batch, slot] each token's position in its hypothesis.
    sentences:   [batch, slot] the separators among it and its ancestors.
    """

    def __init__(
        self,
        src: Tensor,
        source: list[KeysValues],
        source_mask: Tensor,
        frame: int,
        width: int,
        aligns: bool,
    ) -> None:
        """A layer's self-attention must have the heads of its cross-attention.

        Each token leaves a trace for a coreference head to read: its top state [width], or if the
        cache `aligns`, its alignment [src]. The first `frame` tokens, such as a language
        code, predict no part of the translation.
        """
        self.aligns, self._frame = aligns, frame
        self.src, self.source, self.source_mask = src, source, source_mask
        self.ancestry = src.new_zeros(len(src), 1, 0, dtype=torch.bool)
        self.newest = self.positions = self.sentences = self._free = src.new_zeros(len(src), 0)
        self._separators = self.positions.bool()
        # Each is [batch, head, room, width]: all layers' keys and values, then the traces.
        self._stores = [keys_or_values[:, :, :0] for keys_or_values in chain(*source)]
        self._stores.append(
            torch.empty(len(src), 1, 0, src.size(1) if aligns else width, device=src.device)
        )

    @property
    def histories(self) -> list[History]:
        """Each layer's keys and values of the target."""
        used = [store[:, :, : self.positions.size(1)] for store in self._stores[:-1]]
        return [History(*pair, self.newest) for pair in zip(used[::2], used[1::2], strict=True)]

    @property
    def view(self) -> DecoderView:
        """Where the newest tokens stand, and what they may read."""
        positions, sentences = (
            by_slot.gather(1, self.newest) for by_slot in (self.positions, self.sentences)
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

    @property
    def alive(self) -> Tensor:
        """[batch, slot] True on the slots that some hypothesis reads."""
        return self.ancestry.any(1)

    def reserve(self, count: int, most_alive: int | None = None) -> None:
        """Set aside slots for each row's next `count` tokens. Until those are used up, no slot is
        given twice. `most_alive` is how many any row has in use, if the caller knows."""
        slots = self.positions.size(1)
        if (missing := count - (0 if most_alive is None else slots - most_alive)) > 0:
            self._add_slots(missing)
        self._free = self.alive.byte().argsort(dim=1, stable=True)[:, :count]

    def add_trees(self, tokens: Tensor, ancestry: Tensor) -> None:
        """Give slots to tokens [batch, token], below the hypotheses that there are.

        ancestry: [batch or 1, token, token] their relations among themselves.
        """
        batch, count = tokens.shape
        if self._free.size(1) < count:
            self.reserve(count)
        self.newest, self._free = self._free[:, :count], self._free[:, count:]
        self.ancestry = self.ancestry.expand(-1, count, -1).scatter(
            2, self.newest[:, None].expand(-1, count, -1), ancestry.expand(batch, -1, -1)
        )
        self._separators = self._separators.scatter(1, self.newest, tokens == SEPARATOR)
        ends = (self.ancestry & self._separators[:, None]).sum(2)
        self.positions = self.positions.scatter(1, self.newest, self.ancestry.sum(2) - 1)
        self.sentences = self.sentences.scatter(1, self.newest, ends)

    def branch(self, real: Tensor) -> None:
        """Let all hypotheses grow from a prefix that was added first, with the mask `real`."""
        self.ancestry = real[:, None]

    def keep_traces(self, traces: Tensor) -> None:
        """Store those of the newest tokens, [batch, newest, trace]."""
        rows = torch.arange(len(traces), device=traces.device)[:, None]
        self._stores[-1][rows, 0, self.newest] = traces.float()

    def paths(self, rows: Tensor, ancestry: Tensor) -> list[Tensor]:
        """Return the traces [token, trace] of some hypotheses since the last `reserve`, given the
        row [hypothesis] and the ancestry [hypothesis, slot] of each."""
        lengths = ancestry.sum(1).tolist()
        order = self.positions[rows].masked_fill(~ancestry, ancestry.size(1)).argsort(dim=1)
        traces = self._stores[-1][rows[:, None], 0, order[:, : max(lengths)]]
        return [path[self._frame : length] for path, length in zip(traces, lengths, strict=True)]

    def follow(self, parents: Tensor) -> None:
        """Let each row's hypotheses continue its `parents` [batch, beam]."""
        slots = self.ancestry.size(2)
        self.ancestry = self.ancestry.gather(1, parents[..., None].expand(-1, -1, slots))

    def keep(self, rows: Tensor) -> None:
        """Keep `rows` [kept], given on the CPU. Only those that change their place are copied."""
        moved = (rows != torch.arange(len(rows))).nonzero()[:, 0]
        rows, moved = sent(rows, self.src.device), sent(moved, self.src.device)
        origins = rows[moved]

        def compact(store: Tensor) -> Tensor:
            return store.index_copy_(0, moved, store.index_select(0, origins))[: len(rows)]

        self.source = [(compact(keys), compact(values)) for keys, values in self.source]
        self._stores = [*map(compact, self._stores)]
        self.src, self.source_mask = self.src[rows], self.source_mask[rows]
        self.positions, self.sentences = self.positions[rows], self.sentences[rows]
        self.ancestry, self._separators = self.ancestry[rows], self._separators[rows]
        self._free = self._free[rows]

    def _add_slots(self, count: int) -> None:
        self.ancestry, self.positions, self.sentences, self._separators = (
            nn.functional.pad(by_slot, (0, count))
            for by_slot in (self.ancestry, self.positions, self.sentences, self._separators)
        )
        slots, room = self.positions.size(1), self._stores[0].size(2)
        if slots > room:
            more = slots - room + max(_SPARE_SLOTS, room // 4)
            self._stores = [nn.functional.pad(store, (0, 0, 0, more)) for store in self._stores]
