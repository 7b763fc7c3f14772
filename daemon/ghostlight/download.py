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


def download(url: str, target: Path, sha256: str, on_progress: OnProgress | None = None) -> None:
    """The target appears only once its hash is right. A target that is already right is kept."""
    if target.exists() and sha256_of(target) == sha256:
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
        except httpx.HTTPError as error:
            raise GhostlightError(f"cannot download {url}: {error}. Check the connection and try again") from error
        if sha256_of(draft) != sha256:
            raise GhostlightError(f"the download of {url} is corrupt: it does not have the pinned hash. Try again")
