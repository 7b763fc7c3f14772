"""A synchronous client of the daemon, for the command line, the tray and the native host."""

import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Self

import msgspec
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect as open_websocket

from ghostlight import __version__, limits
from ghostlight.errors import EngineError, GhostlightError, InputError
from ghostlight.readers.document import Document
from ghostlight.results import DocumentResult, Options, PassageResult, Priority
from ghostlight.service import pairing, presence, protocol
from ghostlight.service.protocol import Action, ClientMessage, DaemonMessage, Status

# Documents are sent ahead, so that the engine's batches are full and it never waits for the reader.
WINDOW_DOCUMENTS = 32
WINDOW_CHARACTERS = 200_000
ANSWER_SECONDS = 30
# However busy it is, a daemon answers a ping and takes a message. One that has not for this long is frozen.
FROZEN_SECONDS = 10

CONTROL = "control"
"""The name of a client that only asks or controls, and leaves. A full daemon still lets it in."""

Outcome = DocumentResult | InputError

_decoder: msgspec.json.Decoder[DaemonMessage] = msgspec.json.Decoder(DaemonMessage)


class DaemonLostError(GhostlightError):
    def __init__(self) -> None:
        super().__init__("the daemon stopped answering; `ghostlight logs` may say why")


class NotAnsweringError(GhostlightError):
    def __init__(self, daemon: presence.Presence) -> None:
        super().__init__(
            f"Ghostlight is running (process {daemon.pid}) but does not answer: "
            "run `ghostlight quit`, then `ghostlight start`"
        )
        self.daemon = daemon


@dataclass
class _Pending:
    request: protocol.Check
    length: int = 0
    passages: dict[int, PassageResult] = field(default_factory=dict)
    outcome: Outcome | None = None


def connect(name: str = "cli") -> "Client | None":
    """None if this user's daemon is not running. Raises GhostlightError if it runs and cannot be used."""
    daemon, known = presence.read(), pairing.read()
    if known and (client := connect_with(known, name)):
        return client
    if daemon is None or daemon.process() is None:
        return None
    if known is None or known.port != daemon.port:
        # At any greeting, even one that fails, the daemon writes its pairing file again.
        connect_with(pairing.Pairing(daemon.port, pairing.new_token()), name)
    restored = pairing.read()
    if restored and restored != known and (client := connect_with(restored, name)):
        return client
    if presence.read() != daemon:
        return None
    raise NotAnsweringError(daemon)


def connect_with(known: pairing.Pairing, name: str) -> "Client | None":
    """None unless what listens on the port proves that it knows the secret."""
    try:
        return Client(known, name)
    except (OSError, WebSocketException, ValueError, RecursionError, DaemonLostError):
        return None


def current_status() -> Status | None:
    """None if the daemon is not running."""
    client = connect(CONTROL)
    if client is None:
        return None
    with client:
        return client.last_status


def control(action: Action) -> Status | None:
    """The status after the action, or None if the daemon is not running."""
    client = connect(CONTROL)
    if client is None:
        return None
    with client:
        return client.control(action)


class Client:
    """A context manager. Use it from one thread at a time."""

    def __init__(self, known: pairing.Pairing, name: str) -> None:
        self.pairing = known
        self.on_status: Callable[[Status], None] | None = None
        self._ids = map(str, count())
        self._pending: dict[str, _Pending] = {}
        with ExitStack() as stack:
            self._socket = stack.enter_context(
                open_websocket(
                    f"ws://{pairing.HOST}:{known.port}/",
                    proxy=None,
                    compression=None,
                    open_timeout=limits.PROOF_SECONDS,
                    close_timeout=1,
                    ping_interval=FROZEN_SECONDS / 2,
                    ping_timeout=FROZEN_SECONDS,
                    max_size=limits.MAX_UNREAD_BYTES,
                    max_queue=None,
                )
            )
            self.last_status = self._greet(name)
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def status(self) -> Status:
        return self._ask(protocol.GetStatus())

    def control(self, action: Action) -> Status:
        return self._ask(protocol.Control(action))

    def check(
        self,
        documents: Iterable[Document],
        options: Options,
        on_progress: Callable[[int, int], None] | None = None,
        priority: Priority = "visible",
    ) -> Iterator[Outcome]:
        """For each document in order, its results, or the InputError for which it was refused.

        `on_progress` gets the passages answered and the total, for the document that is due next.
        """
        try:
            for document in documents:
                self._submit(protocol.Check(next(self._ids), document, options, priority))
                while self._window_is_full():
                    yield self._next_outcome(on_progress)
            while self._pending:
                yield self._next_outcome(on_progress)
        finally:
            self._abandon()

    def _greet(self, name: str) -> Status:
        nonce = pairing.new_token()
        self._send(protocol.Hello(protocol.VERSION, nonce, name, __version__))
        match self._receive(limits.PROOF_SECONDS):
            case protocol.Challenge(nonce=theirs, proof=proof) if self.pairing.accepts(proof, "daemon", nonce, theirs):
                self._send(protocol.Proof(self.pairing.proof("client", nonce, theirs)))
            case protocol.Error(code="protocol_version"):
                raise GhostlightError("the running daemon is of another version: quit it from its tray, or log out")
            case _:
                raise DaemonLostError
        match self._receive(ANSWER_SECONDS):
            case Status() as status:
                return status
            case protocol.Error(message=message):
                raise GhostlightError(message)
        raise DaemonLostError

    def _ask(self, question: ClientMessage) -> Status:
        self._send(question)
        while True:
            answer = self._receive(ANSWER_SECONDS)
            self._take(answer)
            if isinstance(answer, Status) and answer.requested:
                return answer

    def _submit(self, request: protocol.Check) -> None:
        pending = self._pending[request.id] = _Pending(request)
        try:
            pending.length = limits.checked_length(request.document)
            self._send(request)
        except InputError as error:
            pending.outcome = error
        except UnicodeEncodeError:
            pending.outcome = InputError("not valid Unicode: it holds half of a surrogate pair")

    def _window_is_full(self) -> bool:
        characters = sum(pending.length for pending in self._pending.values())
        return len(self._pending) >= WINDOW_DOCUMENTS or characters >= WINDOW_CHARACTERS

    def _next_outcome(self, on_progress: Callable[[int, int], None] | None) -> Outcome:
        due_id, due = next(iter(self._pending.items()))
        while due.outcome is None:
            message = self._receive(None)
            self._take(message)
            if on_progress and isinstance(message, protocol.Passages) and message.id == due_id:
                on_progress(len(due.passages), message.total)
        del self._pending[due_id]
        return due.outcome

    def _take(self, message: DaemonMessage) -> None:
        match message:
            case Status():
                self.last_status = message
                if self.on_status:
                    self.on_status(message)
            case protocol.Error(id=None):
                raise GhostlightError(message.message)
            case protocol.Passages() if pending := self._pending.get(message.id):
                pending.passages.update((passage.index, passage) for passage in message.passages)
            case protocol.Done() if pending := self._pending.get(message.id):
                passages = [passage for _, passage in sorted(pending.passages.items())]
                pending.outcome = DocumentResult(passages, message.left_out, message.fewest_words)
            case protocol.Error(id=str(check_id)) if pending := self._pending.get(check_id):
                self._take_refusal(pending, message)

    def _take_refusal(self, pending: _Pending, error: protocol.Error) -> None:
        if error.code == "paused":
            # A pause is meant for automatic scans, and the user asked for this check.
            self._send(msgspec.structs.replace(pending.request, priority="interactive"))
        elif error.code in ("bad_request", "too_large"):
            pending.outcome = InputError(error.message)
        else:
            raise EngineError(error.message)

    def _abandon(self) -> None:
        abandoned, self._pending = self._pending, {}
        with suppress(DaemonLostError):
            for check_id in abandoned:
                self._send(protocol.Cancel(check_id))

    def _send(self, message: ClientMessage) -> None:
        frame = msgspec.json.encode(message)
        # No ping gets out while a send is blocked.
        watchdog = threading.Timer(FROZEN_SECONDS, self._hang_up)
        watchdog.start()
        try:
            self._socket.send(frame, text=True)
        except ConnectionClosed as error:
            raise DaemonLostError from error
        finally:
            watchdog.cancel()

    def _hang_up(self) -> None:
        with suppress(OSError):
            self._socket.socket.shutdown(socket.SHUT_RDWR)

    def _receive(self, timeout: float | None) -> DaemonMessage:
        try:
            return _decoder.decode(self._socket.recv(timeout, decode=False))
        except (ConnectionClosed, TimeoutError) as error:
            raise DaemonLostError from error
