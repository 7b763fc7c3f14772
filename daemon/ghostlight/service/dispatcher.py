"""Takes checks from their arrival to their answer. Its state belongs to the event loop; slow calls go to threads."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from ghostlight import limits
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.document import Document
from ghostlight.service import protocol
from ghostlight.service.protocol import DaemonMessage, ErrorCode, Refusal, State
from ghostlight.service.scheduler import Job, Lane, Peer, Scheduler
from ghostlight.service.served_pack import ServedPack
from ghostlight.service.threads import in_thread
from ghostlight.settings import Settings
from ghostlight.wording import summarise

if TYPE_CHECKING:
    from ghostlight.pipeline import Checker, OpenCheck

PASSAGES_PER_MESSAGE = 500
# After a failure, a check brings a new attempt, but not in a tight loop. Unasked, attempts grow rarer.
RETRY_GAP_SECONDS = 1
FIRST_RETRY_SECONDS = 30
LAST_RETRY_SECONDS = 3600
PAUSED = "Ghostlight is paused; `ghostlight resume` ends the pause"

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, settings: Settings, on_change: Callable[[], None]) -> None:
        """`on_change` is called from any thread when the status may have changed."""
        self.settings = settings
        self.pack = ServedPack(settings.pack, on_change)
        self.scheduler = Scheduler()
        self.paused = False
        self._on_change = on_change
        self._stopping = False
        self._work_arrived = asyncio.Event()
        self._beginning: dict[Job, asyncio.Task[None]] = {}
        self._retry_seconds = FIRST_RETRY_SECONDS

    @property
    def state(self) -> State:
        if self.paused:
            return "paused"
        return "busy" if self.pack.state == "ready" and self.scheduler else self.pack.state

    def submit(self, peer: Peer, request: protocol.Check | protocol.CheckMail, size: int) -> None:
        """Raises Refusal."""
        if self.paused and request.priority != "interactive":
            raise Refusal("paused", PAUSED)
        visible = request.visible if isinstance(request, protocol.Check) else None
        self.scheduler.add(Job(peer, request, size, visible or None))
        self.wake()

    def show(self, peer: Peer, request: protocol.Show) -> None:
        if job := self.scheduler.find(peer, request.id):
            job.newly_visible = request.visible

    def cancel(self, peer: Peer, check_id: str) -> None:
        if job := self.scheduler.find(peer, check_id):
            self._end(job, "cancelled", "the check was cancelled")
            self.wake()

    def forget(self, peer: Peer) -> None:
        for job in self.scheduler:
            if job.peer is peer:
                self.scheduler.remove(job)
        self._on_change()

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        for job in self.scheduler:
            if paused and job.request.priority != "interactive":
                self._end(job, "paused", PAUSED)
        self._on_change()

    def configure(self, settings: Settings) -> None:
        if (settings.pack, settings.device) != (self.settings.pack, self.settings.device):
            self.pack.wanted = False
        self.settings = settings
        self.wake()

    def stop(self) -> None:
        self._stopping = True
        self.pack.wanted = False
        self.wake()

    def wake(self) -> None:
        self._begin_waiting_jobs()
        self._work_arrived.set()
        self._on_change()

    async def run(self) -> None:
        while not self._stopping:
            self._work_arrived.clear()
            if not self.pack.wanted:
                await self._switch_pack()
            elif self.pack.state != "ready" or self.pack.checker is None:
                await self._load()
            elif batch := self._next_batch():
                await self._advance(self.pack.checker, batch)
            else:
                await self._idle()

    async def _switch_pack(self) -> None:
        old, self.pack = self.pack, ServedPack(self.settings.pack, self._on_change)
        for job in self.scheduler:
            job.check = None
        await in_thread(old.close)

    async def _load(self) -> None:
        try:
            await in_thread(self.pack.load)
        except Exception as error:
            if self.pack.wanted:
                await self._fail(list(self.scheduler), error)
                if not self.scheduler:
                    await self._wait_for_work(self._retry_seconds)
                self._retry_seconds = min(2 * self._retry_seconds, LAST_RETRY_SECONDS)
        else:
            logger.info("pack %s is ready", self.pack.name)
            self._retry_seconds = FIRST_RETRY_SECONDS
            self._begin_waiting_jobs()

    async def _idle(self) -> None:
        if not await self._wait_for_work(self.settings.idle_unload_seconds or None):
            await in_thread(self.pack.unload)
            logger.info("unloaded the idle model")
            await self._wait_for_work(None)

    async def _wait_for_work(self, seconds: float | None) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._work_arrived.wait(), seconds)
        return self._work_arrived.is_set()

    def _begin_waiting_jobs(self) -> None:
        if self.pack.wanted and self.pack.state == "ready" and (checker := self.pack.checker):
            for job in self.scheduler.to_begin(occupied=self._occupied_lanes()):
                self._beginning[job] = asyncio.create_task(self._begin(checker, job))

    def _occupied_lanes(self) -> set[Lane]:
        """A thread cannot be stopped, so a cancelled job is still being read. One such does not hold up its lane."""
        lanes = Counter(job.lane for job in self._beginning)
        return {job.lane for job in self._beginning if job in self.scheduler or lanes[job.lane] > 1}

    async def _begin(self, checker: "Checker", job: Job) -> None:
        def begin() -> tuple["OpenCheck", list[DaemonMessage]]:
            check = checker.begin(_document(job.request), job.request.options)
            return check, _news(job, check)

        try:
            check, news = await in_thread(begin)
            if checker is self.pack.checker:
                job.check = check
                self._deliver(job, news)
        except Refusal as refusal:
            self._end(job, refusal.code, str(refusal))
        except InputError as error:
            self._end(job, "bad_request", str(error))
        except Exception as error:
            self._end(job, "engine", _logged_cause(error))
        del self._beginning[job]
        self.wake()

    def _next_batch(self) -> list[Job]:
        for job in self.scheduler:
            if job.check and job.newly_visible is not None:
                job.check.show(job.newly_visible)
                job.newly_visible = None
        return self.scheduler.next_batch()

    async def _advance(self, checker: "Checker", batch: list[Job]) -> None:
        begun = {job: job.check for job in self.scheduler if job.check}
        checks = {job: begun[job] for job in batch}
        priority = batch[0].priority

        def advance() -> dict[Job, list[DaemonMessage]]:
            checker.advance(list(checks.values()), priority)
            # The engine's answers to earlier turns can finish a check whose turn it is not.
            return {job: _news(job, check) for job, check in begun.items() if job in checks or check.done}

        try:
            for job, news in (await in_thread(advance)).items():
                self._deliver(job, news)
        except Exception as error:
            await self._fail(batch, error)

    async def _fail(self, jobs: list[Job], error: Exception) -> None:
        cause = _logged_cause(error)
        self.pack.fail(cause)
        for job in jobs:
            self._end(job, "engine", cause)
        await asyncio.sleep(RETRY_GAP_SECONDS)

    def _end(self, job: Job, code: ErrorCode, message: str) -> None:
        self._deliver(job, [protocol.Error(job.request.id, code, message)])

    def _deliver(self, job: Job, messages: list[DaemonMessage]) -> None:
        """A job that ended while a thread worked on it hears no more."""
        if job not in self.scheduler:
            return
        for message in messages:
            job.peer.send(message)
            if isinstance(message, protocol.Done | protocol.Error):
                self.scheduler.remove(job)
                self._on_change()


def _document(request: protocol.Check | protocol.CheckMail) -> Document:
    if isinstance(request, protocol.CheckMail):
        from ghostlight.readers.mail.message import mail_document

        document = mail_document(request.source)
    else:
        document = request.document
    try:
        limits.checked_length(document)
    except InputError as error:
        raise Refusal("too_large", str(error)) from error
    return document


def _news(job: Job, check: "OpenCheck") -> list[DaemonMessage]:
    updates = check.updates()
    news: list[DaemonMessage] = [
        protocol.Passages(job.request.id, updates[start : start + PASSAGES_PER_MESSAGE], check.total)
        for start in range(0, len(updates), PASSAGES_PER_MESSAGE)
    ]
    if check.done:
        result = check.results()
        summary = result.verdict, result.share, result.left_out, result.fewest_words, summarise(result)
        news.append(protocol.Done(job.request.id, *summary))
    return news


def _logged_cause(error: Exception) -> str:
    """Only our own errors are known not to quote the text."""
    if isinstance(error, GhostlightError):
        logger.error("%s", error)
        return str(error)
    logger.error("unexpected fault", exc_info=error)
    return f"unexpected {type(error).__name__}; `ghostlight logs` shows where"
