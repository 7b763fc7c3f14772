"""Makes a second set-up wait for the first."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ghostlight.errors import GhostlightError


@contextmanager
def one_at_a_time(lock_file: Path) -> Iterator[None]:
    """SQLite has the standard library's only lock that works on every system. It ends when its process does."""
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        database = _acquire(lock_file)
    except (OSError, sqlite3.Error) as error:
        raise GhostlightError(f"cannot write to {lock_file.parent}: {getattr(error, 'strerror', error)}") from error
    with closing(database):
        yield


def _acquire(lock_file: Path) -> sqlite3.Connection:
    database = sqlite3.connect(lock_file, timeout=1, isolation_level=None)
    announced = False
    while True:
        try:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("BEGIN EXCLUSIVE")
            return database
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        if not announced:
            print("Another set-up is running. Waiting for it to end.", flush=True)
            announced = True
