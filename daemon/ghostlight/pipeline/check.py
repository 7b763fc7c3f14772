"""A check in progress: what it still needs from the engine, and what it can say so far."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, Protocol

from ghostlight.packs.scorer import Lead
from ghostlight.passages.splitting import Passage
from ghostlight.pipeline.findings import Finding
from ghostlight.results import DocumentResult, PassageResult

Task = Literal["score", "sentences", "methods", "words"]
"""What a model is asked for. The second adds to the first, and the fourth to the third."""


@dataclass(frozen=True)
class Need:
    place: int
    passage: Passage
    lead: Lead
    task: Task


class OpenCheck(Protocol):
    @property
    def total(self) -> int: ...

    @property
    def remaining(self) -> int:
        """How many passages wait for the engine. It can rise as suspect ones draw in their neighbours."""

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
