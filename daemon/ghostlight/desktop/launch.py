"""Starts the daemon so that it outlives whatever asked for it: a browser, the installer or a login."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop.scripts import module_command
from ghostlight.errors import GhostlightError
from ghostlight.service import client, pairing
from ghostlight.storage import locked

START_SECONDS = 60
# A daemon that ends at once may have lost a race with the one started at login, which then needs a moment to answer.
RIVAL_SECONDS = 3


def lock_file() -> Path:
    return paths.home() / "start.lock"


def ensure_daemon() -> client.Client:
    """A connection to the daemon, which is started if none runs."""
    try:
        if running := client.connect(client.CONTROL):
            return running
        # Several browsers may ask at once.
        with locked(lock_file()):
            return client.connect(client.CONTROL) or _start()
    except OSError as error:
        raise GhostlightError(f"Ghostlight cannot start: {error}") from error


def _start() -> client.Client:
    _require_loopback()
    process = spawn_detached([*module_command("ghostlight"), "serve"], **{paths.HOME_VARIABLE: str(paths.home())})
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.1)
        # A first start can be slow to answer, as when a virus scanner reads every library.
        with suppress(client.NotAnsweringError):
            if started := client.connect(client.CONTROL):
                return started
        if process.poll() is not None:
            deadline = min(deadline, time.monotonic() + RIVAL_SECONDS)
    raise GhostlightError("Ghostlight did not start. Run `ghostlight doctor` to see why.")


def _require_loopback() -> None:
    """Without it the daemon may still start, and then nothing could reach it or stop it."""
    try:
        with socket.create_server((pairing.HOST, 0)) as server:
            socket.create_connection(server.getsockname()).close()
    except OSError as error:
        raise GhostlightError(f"Ghostlight cannot start while the loopback interface is down: {error}") from error


def spawn_detached(command: list[str] | str, **variables: str) -> subprocess.Popen[bytes]:
    def spawn(creationflags: int = 0) -> subprocess.Popen[bytes]:
        # A browser waits for its host's pipes to close, so the daemon must hold none of them.
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=Path(sys.executable).anchor,
            env=os.environ | variables,
            start_new_session=True,
            creationflags=creationflags,
        )

    if sys.platform == "win32":
        # Firefox ends every process in its host's job. Not every job may be left.
        try:
            return spawn(subprocess.CREATE_NO_WINDOW | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:
            return spawn(subprocess.CREATE_NO_WINDOW)
    return spawn()


if __name__ == "__main__":
    # Windows' list of programs to run at login cannot set a variable, so the home comes as an argument.
    os.environ[paths.HOME_VARIABLE] = sys.argv[1]
    ensure_daemon().close()
