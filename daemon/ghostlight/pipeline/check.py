"""A check in progress: what it still needs from the surrogate, and what it can say so far."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, Protocol

from ghostlight.passages.splitting import Passage
from ghostlight.pipeline.findings import Finding
from ghostlight.results import DocumentResult, PassageResult

Depth = Literal["score", "methods", "words"]
"""How much of a finding is wanted. Each includes those before it."""


@dataclass(frozen=True)
class Need:
    place: int
    passage: Passage
    first_stage: float
    depth: Depth


class Check(Protocol):
    @property
    def total(self) -> int: ...

    @property
    def remaining(self) -> int:
        """How many passages wait for the surrogate. It can rise as suspect ones draw in their neighbours."""

    @property
    def done(self) -> bool: ...

    @property
    def visible_pending(self) -> bool: ...

    def show(self, block_ids: Collection[str]) -> None:
        """Read these blocks first."""

    def updates(self) -> list[PassageResult]:
        """The results that are new or have changed since the last call."""

    def results(self) -> DocumentResult:
        """Every result, once the check is done."""

    def take_need(self) -> Need | None:
        """For the checker, which answers each need with `meet`."""

    def meet(self, need: Need, finding: Finding | None) -> None:
        """Without a finding, the need goes back into the queue."""
