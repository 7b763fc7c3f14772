"""The running daemon's process and port, by which it is found when it does not answer or its pairing file is lost."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from ghostlight import paths
from ghostlight.errors import GhostlightError
from ghostlight.storage import write_atomically

if TYPE_CHECKING:
    import psutil

# A process's starting time is worked out from the clock, which drifts.
SAME_START_SECONDS = 2


class Presence(Struct, frozen=True):
    pid: int
    started: float
    port: int

    def process(self) -> "psutil.Process | None":
        """None if it has ended. A killed daemon leaves its file behind, and its number may go to another program."""
        import psutil

        with suppress(psutil.Error):
            found = psutil.Process(self.pid)
            if abs(found.create_time() - self.started) < SAME_START_SECONDS and found.status() != psutil.STATUS_ZOMBIE:
                return found
        return None

    def kill(self) -> None:
        import psutil

        with suppress(psutil.Error):
            if found := self.process():
                found.kill()


def file() -> Path:
    return paths.home() / "daemon.json"


def read() -> Presence | None:
    try:
        return msgspec.json.decode(file().read_bytes(), type=Presence)
    except (OSError, ValueError):
        return None


def announce(port: int) -> None:
    import psutil

    own = psutil.Process()
    # On a full disk the daemon serves without it.
    with suppress(GhostlightError):
        write_atomically(file(), msgspec.json.encode(Presence(own.pid, own.create_time(), port)))


def withdraw() -> None:
    with suppress(OSError):
        file().unlink()
