"""Fetching a pinned file. Only set-up and the starter corpus use the network."""

import hashlib
import os
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from ghostlight.errors import GhostlightError

if TYPE_CHECKING:
    import httpx

OnProgress = Callable[[int, int], None]
"""Takes the work done and the total."""

STALL_SECONDS = 120
RETRY_SECONDS = (0.5, 2)
"""The pauses before giving up. They start afresh whenever an attempt gets further than the last."""


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, target: Path, sha256: str | None, on_progress: OnProgress | None = None) -> None:
    """The target appears only once it is whole and has the hash, if one is pinned. One already right is kept.

    What a broken download got lies beside the target, and the next one goes on from there.
    """

    def is_right(path: Path) -> bool:
        return sha256 is None or sha256_of(path) == sha256

    partial = target.with_name(f".{target.name}.partial")
    try:
        if target.exists() and is_right(target):
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        _complete(url, partial, on_progress)
        if not is_right(partial):
            partial.unlink()
            raise GhostlightError(f"the download of {url} is corrupt: it does not have the pinned hash. Try again")
        partial.replace(target)
    except OSError as error:
        raise GhostlightError(f"cannot write {target}: {error.strerror or error}") from error


def _complete(url: str, partial: Path, on_progress: OnProgress | None) -> None:
    import httpx

    pauses, furthest = iter(RETRY_SECONDS), _size(partial)
    with _client(url) as client:
        while True:
            try:
                return _fetch_the_rest(client, url, partial, on_progress)
            except httpx.HTTPStatusError as error:
                cause = f"the server answered {error.response.status_code}"
                may_pass = error.response.is_server_error or error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause, may_pass = f"{error}. Check the connection and try again", True
            if _size(partial) > furthest:
                pauses, furthest = iter(RETRY_SECONDS), _size(partial)
            if not may_pass or (pause := next(pauses, None)) is None:
                raise GhostlightError(f"cannot download {url}: {cause}")
            time.sleep(pause)


def _client(url: str) -> "httpx.Client":
    """It follows the proxy variables, and trusts the system's certificates unless SSL_CERT_FILE names others."""
    import ssl

    import httpx
    import truststore

    try:
        return httpx.Client(
            verify=bool(os.environ.get("SSL_CERT_FILE")) or truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            # A range counts the bytes that are sent, so they must be the file's own.
            headers={"Accept-Encoding": "identity"},
            follow_redirects=True,
            timeout=STALL_SECONDS,
        )
    except (ValueError, OSError, httpx.InvalidURL) as error:
        raise GhostlightError(f"cannot download {url}: check the proxy and certificate variables ({error})") from error


def _fetch_the_rest(client: "httpx.Client", url: str, partial: Path, on_progress: OnProgress | None) -> None:
    have = _size(partial)
    with client.stream("GET", url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
        if have and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # The last attempt was stopped after its last byte.
        response.raise_for_status()
        with partial.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            total = file.tell() + int(response.headers.get("content-length", 0))
            for chunk in response.iter_bytes():
                file.write(chunk)
                if on_progress:
                    on_progress(file.tell(), max(total, file.tell()))


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
