"""What browsers need around them, for tests and benchmarks: a screen, pages to open, and the native host."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, Self

QUIET: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
STYLE = "body { max-width: 640px; margin: 24px 60px; font: 15px/1.45 sans-serif }"


@contextmanager
def virtual_display() -> Iterator[str]:
    """The DISPLAY value of a private X server, with a window manager so that windows get the keyboard's focus."""
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writer], **QUIET) as server:
        os.close(writer)
        with os.fdopen(reader) as announcement:
            display = f":{announcement.readline().strip()}"
        with subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": display}, **QUIET) as manager:
            try:
                yield display
            finally:
                manager.kill()
                server.terminate()


def paragraphs(*texts: str, tag: str = "p") -> str:
    return "\n".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def html_page(body: str, style: str = "") -> str:
    return (
        f'<!doctype html><html lang="en"><title>A page</title><style>{STYLE} {style}</style><body>{body}</body></html>'
    )


class PageServer:
    """Serves on loopback whatever is added to it."""

    def __init__(self) -> None:
        responses: dict[str, tuple[bytes, dict[str, str]]] = {}
        holds: dict[str, threading.Event] = {}

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body, headers = responses.get(self.path, (b"", {}))
                self.send_response(200 if headers else 404)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)
                if self.path in holds:
                    holds[self.path].wait()

            def log_message(self, *_: object) -> None:
                pass

        self._responses, self._holds = responses, holds
        self._numbers = count()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def add(
        self, content: str | bytes, headers: dict[str, str] | None = None, host: str = "127.0.0.1", name: str = ""
    ) -> str:
        """Its address. The host `localhost` makes it another site."""
        path = f"/{name or next(self._numbers)}"
        body = content.encode() if isinstance(content, str) else content
        self._responses[path] = body, {"Content-Type": "text/html; charset=utf-8"} | (headers or {})
        return f"http://{host}:{self._server.server_port}{path}"

    @contextmanager
    def held(self, content: str) -> Iterator[tuple[str, Callable[[], None]]]:
        """The address of a page that goes on loading until the function is called."""
        address, released = self.add(content), threading.Event()
        self._holds[address[address.rindex("/") :]] = released
        try:
            yield address, released.set
        finally:
            released.set()
