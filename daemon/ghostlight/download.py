"""Fetching a pinned file. Only set-up and the starter corpus use the network."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from ghostlight.errors import GhostlightError
from ghostlight.storage import replacing

OnProgress = Callable[[int, int], None]
"""Takes the work done and the total."""

STALL_SECONDS = 120


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, target: Path, sha256: str | None, on_progress: OnProgress | None = None) -> None:
    """The target appears only once it is whole and has the hash, if one is pinned. One already right is kept."""

    def is_right(path: Path) -> bool:
        return sha256 is None or sha256_of(path) == sha256

    if target.exists() and is_right(target):
        return
    import httpx

    with replacing(target) as draft:
        try:
            with httpx.stream("GET", url, follow_redirects=True, timeout=STALL_SECONDS) as response:
                if response.is_error:
                    raise GhostlightError(f"cannot download {url}: the server answered {response.status_code}")
                total = int(response.headers.get("content-length", 0))
                with draft.open("wb") as file:
                    for chunk in response.iter_bytes(1 << 20):
                        file.write(chunk)
                        if on_progress:
                            on_progress(response.num_bytes_downloaded, max(total, response.num_bytes_downloaded))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise GhostlightError(f"cannot download {url}: {error}. Check the connection and try again") from error
        if not is_right(draft):
            raise GhostlightError(f"the download of {url} is corrupt: it does not have the pinned hash. Try again")
