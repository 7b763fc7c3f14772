"""One daemon for each home: its lock and its port."""

import random
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ghostlight import paths
from ghostlight.errors import GhostlightError
from ghostlight.service import client, pairing

# Below the ports that systems lend to outgoing connections, so the chosen one is still free after a restart.
AUTOMATIC_PORTS = range(20_000, 30_000)
STOP_SECONDS = 30
# A daemon that is ending holds the lock for a moment after it has stopped answering.
GRACE_SECONDS = 2


@dataclass(frozen=True)
class Mark:
    """An empty file by which a choice of the user's outlives the daemon."""

    name: str

    @property
    def file(self) -> Path:
        return paths.home() / self.name

    def is_set(self) -> bool:
        return self.file.exists()

    def set(self, wanted: bool = True) -> None:
        # A full disk must not keep the daemon from obeying.
        with suppress(OSError):
            if wanted:
                self.file.touch()
            else:
                self.file.unlink()


QUIT = Mark("quit")
"""The user ended the last daemon on purpose, so a browser should not start it again."""
PAUSED = Mark("paused")


def lock_file() -> Path:
    return paths.home() / "daemon.lock"


def _lock() -> FileLock:
    return FileLock(lock_file(), thread_local=False)


@contextmanager
def only_instance() -> Iterator[None]:
    """The system releases the lock if the daemon is killed, so a crash never blocks the next start."""
    lock = _lock()
    try:
        lock.acquire(timeout=GRACE_SECONDS)
    except Timeout:
        raise GhostlightError(
            "Ghostlight is already running. `ghostlight status` shows it, and `ghostlight quit` stops it."
        ) from None
    except OSError as error:
        raise GhostlightError(f"cannot write in {paths.home()}: {error.strerror}") from error
    try:
        QUIT.set(False)
        yield
    finally:
        lock.release()


def stop_daemon() -> bool:
    """Ask the daemon to quit, or kill one that does not answer, and wait for its end. False if none was running."""
    try:
        was_running = client.control("quit") is not None
    except client.NotAnsweringError as error:
        was_running = True
        QUIT.set()
        error.daemon.kill()
    if not lock_file().exists():
        return was_running
    try:
        with _lock().acquire(timeout=STOP_SECONDS if was_running else GRACE_SECONDS):
            return was_running
    except Timeout:
        raise GhostlightError(
            "the daemon is running but does not answer: end the process `ghostlight serve` in your task manager"
        ) from None
    except OSError:
        return was_running  # In a home that cannot be written, the lock cannot be waited for.


def listen(fixed_port: int | None) -> socket.socket:
    """Listen on the port that the user fixed. Failing such a choice, on the last one used or any free one."""
    if fixed_port is not None:
        try:
            return _listen_on(fixed_port)
        except OSError as error:
            raise GhostlightError(
                f"cannot listen on port {fixed_port} ({error.strerror}): close the program that "
                "holds it, or let Ghostlight choose with `ghostlight config port default`"
            ) from error
    last = pairing.read()
    for port in ([last.port] if last else []) + random.sample(AUTOMATIC_PORTS, 20):
        with suppress(OSError):
            return _listen_on(port)
    raise GhostlightError(f"cannot listen on {pairing.HOST}: check that the loopback interface is up")


def _listen_on(port: int) -> socket.socket:
    with ExitStack() as stack:
        # asyncio turns Nagle's algorithm off only where the protocol is named. Left on, it delays each answer by 40 ms.
        listener = stack.enter_context(socket.socket(proto=socket.IPPROTO_TCP))
        # On Windows, SO_REUSEADDR would let another user's program share the port.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        listener.bind((pairing.HOST, port))
        listener.listen()
        stack.pop_all()
    return listener
