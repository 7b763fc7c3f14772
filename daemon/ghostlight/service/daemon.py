"""The daemon: it joins the socket to the dispatcher, and reports their state."""

import asyncio
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self

from msgspec.structs import replace
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from ghostlight import __version__, limits, settings
from ghostlight.errors import GhostlightError
from ghostlight.service import file_page, gate, instance, intake, logs, pairing, presence, protocol
from ghostlight.service.client import CONTROL
from ghostlight.service.dispatcher import Dispatcher
from ghostlight.service.outbox import Outbox
from ghostlight.service.protocol import Action, Refusal, SeenClient, Status

SHUTDOWN_SECONDS = 5
REMEMBERED_CLIENTS = 16
SPARE_PLACES_FOR_CONTROL = 8
FULL = f"the daemon already has {limits.MAX_CLIENTS} clients: close some"
# A hello of another protocol comes unproved, and `doctor` prints what it says.
PLAIN_NAME = re.compile(r"[\w.+-]{1,40}", re.ASCII)

logger = logging.getLogger(__name__)


class Daemon:
    """A context manager that holds the lock and the port from its creation. Public methods are thread-safe."""

    def __init__(self) -> None:
        self._notices: list[str] = []
        self._settings_notices: list[str] = []
        self._seen: dict[str, SeenClient] = {}
        self._clients: set[Outbox] = set()
        self._listeners: list[Callable[[Status], None]] = []
        self._announced: object = None
        self._stop_requested = asyncio.Event()
        with ExitStack() as stack:
            stack.enter_context(instance.only_instance())
            logs.start_logging()
            chosen = self._load_settings()
            self._listener = stack.enter_context(instance.listen(chosen.port))
            self.pairing = pairing.publish(self._listener.getsockname()[1])
            self._loop = asyncio.new_event_loop()
            stack.callback(self._loop.close)
            self._dispatcher = Dispatcher(chosen, on_change=lambda: self._soon(self._announce))
            self._dispatcher.set_paused(instance.PAUSED.is_set())
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def run(self) -> None:
        """Serve until `stop`."""
        # While a thread splits a book into passages, a right-click waits this long each time it needs the interpreter.
        sys.setswitchinterval(0.001)
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    def stop(self) -> None:
        self._soon(self._stop_requested.set)

    def control(self, action: Action) -> None:
        self._soon(lambda: self._act(action))

    def subscribe(self, listener: Callable[[Status], None]) -> None:
        """The listener is called on the daemon's thread, at each change of state."""
        self._listeners.append(listener)

    def add_notice(self, notice: str) -> None:
        """Report a fault that the daemon works around, in the log and in its status."""
        logger.warning("%s", notice)
        self._notices.append(notice)
        self._soon(self._announce)

    def status(self) -> Status:
        pack = self._dispatcher.pack
        engine = pack.checker.engine if pack.checker else None
        crowding = FULL if len(self._clients) > limits.MAX_CLIENTS else None
        return Status(
            state=self._dispatcher.state,
            detail=pack.detail,
            version=__version__,
            pid=os.getpid(),
            engine_pid=engine.pid if engine else None,
            port=self.pairing.port,
            pack=pack.name,
            device=engine.device if engine else None,
            methods=pack.checker.methods if pack.checker else {},
            notices=[
                *self._settings_notices,
                *self._notices,
                *filter(None, [engine.notice if engine else None, crowding]),
            ],
            clients=self._seen,
            queued=len(self._dispatcher.scheduler),
        )

    def _soon(self, callback: Callable[[], None]) -> None:
        # The loop raises once it is closed, and by then there is nothing left to do.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(callback)

    def _load_settings(self) -> settings.Settings:
        notices: list[str] = []
        chosen = settings.load(notices.append)
        self._settings_notices = notices
        for notice in notices:
            logger.warning("%s", notice)
        return chosen

    async def _serve(self) -> None:
        server = await gate.open_server(self._listener, self._converse)
        presence.announce(self.pairing.port)
        logger.info("Ghostlight %s is listening on %s:%d", __version__, pairing.HOST, self.pairing.port)
        working = asyncio.create_task(self._dispatcher.run())
        # A daemon without its dispatcher would leave every check unanswered.
        working.add_done_callback(lambda _: self._stop_requested.set())
        await self._stop_requested.wait()
        presence.withdraw()
        server.close()
        self._dispatcher.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(working, server.wait_closed()), SHUTDOWN_SECONDS)
        self._dispatcher.pack.close()
        logger.info("stopped")

    async def _converse(self, connection: ServerConnection) -> None:
        with suppress(GhostlightError, OSError):
            pairing.restore(self.pairing)
        with suppress(ConnectionClosed):
            try:
                name = await gate.admit(connection, self.pairing, self._remember)
                if len(self._clients) >= limits.MAX_CLIENTS + (SPARE_PLACES_FOR_CONTROL if name == CONTROL else 0):
                    raise Refusal("queue_full", FULL)
            except Refusal as refusal:
                await gate.send(connection, refusal.answer(None))
                await connection.close(CloseCode.POLICY_VIOLATION, refusal.code)
            else:
                await self._serve_client(connection)

    async def _serve_client(self, connection: ServerConnection) -> None:
        client, pace = Outbox(connection), intake.Pace()
        self._clients.add(client)
        sending = asyncio.create_task(client.drain(on_recovery=self._dispatcher.wake))
        client.send(self.status())
        try:
            while True:
                size = self._take(client, await connection.recv(decode=False))
                await asyncio.sleep(pace.delay(size, self._loop.time()))
        finally:
            self._clients.remove(client)
            self._dispatcher.forget(client)
            sending.cancel()

    def _take(self, client: Outbox, frame: bytes) -> int:
        try:
            match message := intake.decode(frame):
                case protocol.Check() | protocol.CheckMail():
                    self._dispatcher.submit(client, message, len(frame))
                case protocol.Show():
                    self._dispatcher.show(client, message)
                case protocol.Cancel():
                    self._dispatcher.cancel(client, message.id)
                case protocol.OpenFilePage():
                    file_page.answer(message, client.send)
                case protocol.GetStatus() | protocol.Control():
                    if isinstance(message, protocol.Control):
                        self._act(message.action)
                    client.send(replace(self.status(), requested=True))
                case _:
                    raise Refusal("bad_request", "the greeting is already over")
        except Refusal as refusal:
            client.send(refusal.answer(intake.check_id(frame)))
        return len(frame)

    def _act(self, action: Action) -> None:
        logger.info("asked to %s", action)
        match action:
            case "pause" | "resume":
                instance.PAUSED.set(action == "pause")
                self._dispatcher.set_paused(action == "pause")
            case "reload":
                self._announced = None  # The tray shows settings that the status lacks.
                self._dispatcher.configure(self._load_settings())
            case "quit":
                instance.QUIT.set()
                self.stop()

    def _remember(self, hello: protocol.Hello) -> None:
        if PLAIN_NAME.fullmatch(hello.client) and PLAIN_NAME.fullmatch(hello.version):
            # Replaced, never changed, because other threads read it.
            seen = self._seen | {hello.client: SeenClient(hello.version, hello.protocol)}
            self._seen = dict(list(seen.items())[-REMEMBERED_CLIENTS:])

    def _announce(self) -> None:
        status = self.status()
        summary = (status.state, status.detail, status.pack, status.device, status.notices)
        if summary != self._announced:
            self._announced = summary
            for client in self._clients:
                client.send(status)
            for listener in self._listeners:
                listener(status)
