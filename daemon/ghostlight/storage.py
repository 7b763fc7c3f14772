"""Writes that either happen whole or leave the old file as it was, and locks between processes."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ghostlight.errors import GhostlightError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft that only its owner can read, which takes the target's place if the block succeeds."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.", suffix=".part")
        os.close(handle)
        draft = Path(name)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GhostlightError(f"cannot write {target}: {error.strerror or error}") from error


def write_atomically(target: Path, content: bytes) -> None:
    with replacing(target) as draft:
        draft.write_bytes(content)


@contextmanager
def locked(lock_file: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits for any other holder. The system ends a lock when its process does."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
    except OSError as error:
        raise GhostlightError(f"cannot write in {lock_file.parent}: {error.strerror or error}") from error
    try:
        yield
    finally:
        lock.release()
