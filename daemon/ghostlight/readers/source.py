"""A file, a pipe or a file inside another, whose beginning can be looked at before it is read."""

import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import IO, Self

import webencodings

from ghostlight.errors import InputError
from ghostlight.limits import MEGABYTE
from ghostlight.readers.formats import Format

_HEAD_BYTES = 8_192


@dataclass
class Allowance:
    """The bytes that an archive, with every archive inside it, may still unpack to."""

    left: int


@dataclass(frozen=True)
class Entry:
    """A file that has been found, and not opened yet."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int = 0
    """0 where it is unknown."""
    format: Format | None = None
    """Where its place tells, as in a Maildir."""
    number: int | None = None
    """Its place in a Maildir."""

    @classmethod
    def in_memory(cls, name: str, content: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(content), len(content))


class Source(io.RawIOBase):
    def __init__(self, entry: Entry, stream: IO[bytes], outer: "Source | None" = None) -> None:
        self.name, self.size = entry.name, entry.size
        self.depth: int = outer.depth + 1 if outer else 0
        self.allowance: Allowance | None = outer.allowance if outer else None
        self._stream = stream
        self._bytes_read = 0
        self.head = self._unread = stream.read(_HEAD_BYTES)
        self.head_text, self.head_encoding = webencodings.decode(self.head, "utf-8")

    @property
    def is_blank(self) -> bool:
        return len(self.head) < _HEAD_BYTES and not self.head_text.strip()

    @property
    def share_read(self) -> float | None:
        return min(self._bytes_read / self.size, 1.0) if self.size else None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        chunk = self._unread[: len(buffer)] or self._stream.read(len(buffer))
        self._unread = self._unread[len(chunk) :]
        buffer[: len(chunk)] = chunk
        self._bytes_read += len(chunk)
        return len(chunk)

    def as_stream(self) -> IO[bytes]:
        return io.BufferedReader(self)

    def as_seekable(self, limit: int) -> IO[bytes]:
        """A file on disk stays there. Anything else is read into memory, and `limit` applies to that alone."""
        if self.depth == 0 and self._stream.seekable():
            self._stream.seek(0)
            return self._stream
        return io.BytesIO(self.read_whole(limit))

    def read_whole(self, limit: int) -> bytes:
        self.refuse_over(limit)
        content = io.BytesIO()
        while chunk := self.read(MEGABYTE):
            self.size = content.tell() + content.write(chunk)
            self.refuse_over(limit)
        return content.getvalue()

    def refuse_over(self, limit: int) -> None:
        if self.size > limit:
            raise InputError(f"too large: the limit is {limit // MEGABYTE:,} MB")
