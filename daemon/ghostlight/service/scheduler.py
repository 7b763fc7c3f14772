"""Whose checks the engine reads next. No sockets, threads or clocks."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, get_args

from ghostlight import limits
from ghostlight.results import Priority
from ghostlight.service import protocol
from ghostlight.service.protocol import DaemonMessage, Refusal

if TYPE_CHECKING:
    from ghostlight.pipeline import OpenCheck

# After this many turns in a row at one priority, a client with less urgent work gets one, so that nobody starves.
MAX_STREAK = 4

_urgency = get_args(Priority).index


class Peer(Protocol):
    """A connected client."""

    @property
    def stalled(self) -> bool:
        """Whether it has left many answers unread."""

    def send(self, message: DaemonMessage) -> None:
        """Never blocks."""


# A client's checks of one priority. Each lane has its own limits, so a right-click gets past a full queue of scans.
Lane = tuple[Peer, Priority]


@dataclass(eq=False)
class Job:
    peer: Peer
    request: protocol.Check | protocol.CheckMail
    size: int
    newly_visible: list[str] | None = None
    """Waits here until no batch is reading the check."""
    check: "OpenCheck | None" = None
    """None until the document has been split into passages."""

    @property
    def lane(self) -> Lane:
        return self.peer, self.request.priority

    @property
    def priority(self) -> Priority:
        if self.request.priority == "background" and self.check and self.check.visible_pending:
            return "visible"
        return self.request.priority


class Scheduler:
    def __init__(self) -> None:
        # The client whose last turn is longest ago comes first.
        self._queues: dict[Peer, dict[str, Job]] = {}
        self._count = 0
        self._streak_priority: Priority | None = None
        self._streak = 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Job]:
        """Jobs may be removed along the way."""
        return iter([job for queue in self._queues.values() for job in queue.values()])

    def __contains__(self, job: Job) -> bool:
        return self.find(job.peer, job.request.id) is job

    def find(self, peer: Peer, check_id: str) -> Job | None:
        return self._queues.get(peer, {}).get(check_id)

    def add(self, job: Job) -> None:
        queue = self._queues.get(job.peer, {})
        if job.request.id in queue:
            raise Refusal("bad_request", "a check with this id is still open")
        sizes = [other.size for other in queue.values() if other.lane == job.lane]
        if len(sizes) >= limits.MAX_QUEUED_CHECKS or sum(sizes) + job.size > limits.MAX_QUEUED_BYTES:
            raise Refusal("queue_full", "too many checks are open: wait for some to end")
        self._queues.setdefault(job.peer, queue)[job.request.id] = job
        self._count += 1

    def remove(self, job: Job) -> None:
        queue = self._queues[job.peer]
        del queue[job.request.id]
        self._count -= 1
        if not queue:
            del self._queues[job.peer]

    def to_begin(self, occupied: Container[Lane]) -> list[Job]:
        """From each free lane, the next job that has no check yet. One with text in view goes first."""
        chosen: dict[Lane, Job] = {}
        for job in sorted(self, key=lambda job: not job.newly_visible):
            if job.check is None and job.lane not in occupied and not job.peer.stalled:
                chosen.setdefault(job.lane, job)
        return list(chosen.values())

    def next_batch(self) -> list[Job]:
        """One client's most urgent jobs, oldest first. Clients of equal urgency take turns."""
        batches = [batch for peer in self._queues if not peer.stalled and (batch := self._most_urgent(peer))]
        if not batches:
            return []
        batch = min(batches, key=lambda batch: _urgency(batch[0].priority))
        priority = batch[0].priority
        outranked = [other for other in batches if other[0].priority != priority]
        if not outranked or priority != self._streak_priority:
            self._streak_priority, self._streak = priority, 0
        if self._streak == MAX_STREAK:
            batch, self._streak = outranked[0], 0
        elif outranked:
            self._streak += 1
        self._queues[batch[0].peer] = self._queues.pop(batch[0].peer)
        return batch

    def _most_urgent(self, peer: Peer) -> list[Job]:
        begun = [job for job in self._queues[peer].values() if job.check]
        priority = min((job.priority for job in begun), key=_urgency, default=None)
        return [job for job in begun if job.priority == priority]
