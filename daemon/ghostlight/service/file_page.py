"""Starts the page on which the user checks files. It has a process of its own, so that no file can harm the daemon."""

import asyncio
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec

from ghostlight.errors import GhostlightError
from ghostlight.service import protocol
from ghostlight.service.threads import in_thread


def start(name: str = "", source: bytes | None = None) -> str:
    """The page's address. Given a file, the page opens with its report."""
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ghostlight.cli.file_page"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise GhostlightError(f"cannot start the page for files: {error.strerror}") from error
    assert process.stdin and process.stdout
    threading.Thread(target=process.wait, daemon=True).start()
    with suppress(OSError), process.stdin:
        process.stdin.write(msgspec.msgpack.encode({} if source is None else {name or "file": source}))
    with process.stdout:
        url: bytes = process.stdout.readline()
    if not url:
        raise GhostlightError("the page for files did not start; `ghostlight check --report` gives the same report")
    return url.decode().strip()


def answer(request: protocol.OpenFilePage, send: Callable[[protocol.DaemonMessage], None]) -> None:
    """Returns at once. `send` is called later, on the event loop."""

    def reply(started: asyncio.Future[str]) -> None:
        try:
            send(protocol.FilePage(request.id, started.result()))
        except GhostlightError as error:
            send(protocol.Error(request.id, "engine", str(error)))

    in_thread(lambda: start(request.name, request.source)).add_done_callback(reply)
