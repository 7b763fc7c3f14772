"""Serves the page on which the user checks files, from memory and on loopback, until its tab is closed.

service/file_page.py starts this program. It takes the file to open with, if any, on standard input, and prints its
address. The address ends in a key that admits one connection.
"""

import hmac
import io
import secrets
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import get_args

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve
from websockets.typing import Origin

from ghostlight import limits, settings
from ghostlight.checking.session import Session
from ghostlight.cli.checking import answers, in_one_run
from ghostlight.cli.progress import fetch_model
from ghostlight.cli.reports.html import HtmlReport, render_page
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.folders import is_clutter, natural_order
from ghostlight.readers.inputs import read_entry, read_member
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.source import Entry
from ghostlight.results import Options, Sensitivity
from ghostlight.service.pairing import HOST

# Long enough for a browser to start, or for a tab to reload.
UNVISITED_SECONDS = 90
_PROGRESS_SECONDS = 0.1


class _File(msgspec.Struct):
    name: str
    size: int


class _Batch(msgspec.Struct):
    files: list[_File] | None
    """None for the file that the page was opened with."""
    sensitivity: Sensitivity
    scan: bool
    quoted: bool
    column: str | None


class _Visit:
    """One load of the page."""

    def __init__(self, connection: ServerConnection, given: dict[str, bytes]) -> None:
        self._connection, self._given = connection, given
        self._progress_due = 0.0

    def run(self, next_key: str) -> None:
        self._send(type="welcome", key=next_key, has_file=bool(self._given))
        for message in self._connection:
            try:
                self._send(type="report", html=self._report(msgspec.json.decode(message, type=_Batch)))
            except GhostlightError as error:
                self._send(type="report", error=str(error))

    def _report(self, batch: _Batch) -> str:
        report = HtmlReport(io.StringIO(newline=""))
        reading = ReadOptions(quoted=batch.quoted, attachments=True, column=batch.column)
        items = in_one_run(list(self._inputs(batch.files, reading)))
        options = Options(scan=batch.scan, sensitivity=batch.sensitivity)
        with Session(fetch_model) as session:
            for answer in answers(session, items, options, settings.load().pack, self._show_progress):
                report.add(answer)
        return "".join(report.page())

    def _inputs(self, files: list[_File] | None, reading: ReadOptions) -> Iterator[tuple[int, Iterator[Item]]]:
        if files is None:
            for name, content in self._given.items():
                yield len(content), read_entry(Entry.in_memory(name, content), reading)
        for index, file in sorted(enumerate(files or []), key=lambda each: natural_order(each[1].name)):
            entry = Entry(file.name, partial(self._fetch, index, file.size), file.size)
            if "/" not in file.name:
                yield file.size, read_entry(entry, reading)
            elif not is_clutter(file.name):
                yield file.size, read_member(entry, reading)

    def _fetch(self, index: int, size: int) -> io.BytesIO:
        if size > limits.MAX_RICH_FILE_BYTES:
            raise InputError(f"too large: this page takes files of {limits.MAX_RICH_FILE_BYTES // limits.MEGABYTE} MB")
        self._send(type="wanted", index=index)
        content = self._connection.recv()
        if isinstance(content, str):
            raise InputError("the browser could not read it: it may have been moved or changed")
        return io.BytesIO(content)

    def _show_progress(self, label: str, share: float | None) -> None:
        """Raises ConnectionClosed once the page has gone, which ends the check."""
        if time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + _PROGRESS_SECONDS
            self._send(type="progress", label=label, share=share)

    def _send(self, **message: object) -> None:
        self._connection.send(msgspec.json.encode(message), text=True)


class FilePage:
    def __init__(self, given: dict[str, bytes]) -> None:
        self._given = given
        self._listener = socket.create_server((HOST, 0))
        self._host = f"{HOST}:{self._listener.getsockname()[1]}"
        self._key = secrets.token_hex(16)
        self._visits = 0
        self._changed = threading.Condition()

    @property
    def url(self) -> str:
        return f"http://{self._host}/#{self._key}"

    def serve_until_unvisited(self, seconds: float = UNVISITED_SECONDS) -> None:
        with serve(
            self._visit,
            sock=self._listener,
            origins=[Origin(f"http://{self._host}")],
            process_request=self._answer,
            server_header=None,
            compression=None,
            ping_interval=None,
            max_size=limits.MAX_RICH_FILE_BYTES,
        ) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            with self._changed:
                while self._changed.wait_for(lambda: self._visits, seconds):
                    self._changed.wait_for(lambda: not self._visits)

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets a websocket through."""
        # A site that points its own name at this computer still sends that name.
        if request.headers.get_all("Host") != [self._host]:
            return connection.respond(HTTPStatus.FORBIDDEN, "Forbidden host.\n")
        if request.path != "/":
            return None if self._is_key(request) else connection.respond(HTTPStatus.NOT_FOUND, "Not found.\n")
        choices = {"sensitivities": get_args(Sensitivity), "sensitivity": settings.load().sensitivity}
        page = render_page("files.html", ["report.js", "files.js"], f"ws://{self._host}", **choices)
        response = connection.respond(HTTPStatus.OK, "".join(page))
        del response.headers["Content-Type"]
        response.headers.update({"Content-Type": "text/html", "Cache-Control": "no-store", "X-Frame-Options": "DENY"})
        return response

    def _is_key(self, request: Request | None) -> bool:
        return request is not None and hmac.compare_digest(ascii(request.path), ascii(f"/{self._key}"))

    def _visit(self, connection: ServerConnection) -> None:
        with self._changed:
            # Other users can see the first key on the browser's command line, so it must not work twice.
            if not self._is_key(connection.request):
                return
            key = self._key = secrets.token_hex(16)
            given, self._given = self._given, {}
            self._visits += 1
            self._changed.notify()
        try:
            with suppress(ConnectionClosed):
                _Visit(connection, given).run(key)
        finally:
            with self._changed:
                self._visits -= 1
                self._changed.notify()


if __name__ == "__main__":
    file_page = FilePage(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=dict[str, bytes]))
    print(file_page.url, flush=True)
    file_page.serve_until_unvisited()
