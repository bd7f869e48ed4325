"""The progress of training: its updates, its loss and its speed."""

from anaphor.core.progress import Meter


class ProgressBar:
    def __init__(self, label: str, done: int, total: int, may_end_early: bool = False) -> None:
        self._meter, self._tokens = Meter(label, total, "updates", done, may_end_early), 0
        self._total = total
        self._meter.report()

    def advance(self, done: int, tokens: int, loss: float) -> None:
        """Report `done` updates. `tokens` counts those since the last call."""
        self._tokens += tokens
        self._meter.reach(done)
        detail = f"loss {loss:.2f}, {self._tokens / self._meter.seconds:,.0f} tokens/s"
        self._meter.report(detail, is_over=done == self._total)
