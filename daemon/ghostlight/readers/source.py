"""An open file or pipe whose beginning can be looked at before it is read."""

import io
import os
import re
from typing import BinaryIO

import webencodings

from ghostlight.errors import InputError
from ghostlight.limits import MEGABYTE

SURROGATE = re.compile("[\ud800-\udfff]")
_HEAD_BYTES = 8_192


class Source(io.RawIOBase):
    def __init__(self, stream: BinaryIO, encoding: str = "utf-8") -> None:
        """A byte-order mark overrides `encoding`."""
        self._stream = stream
        self._size = os.fstat(stream.fileno()).st_size if stream.seekable() else 0
        self._bytes_read = 0
        self.head = self._unread = stream.read(_HEAD_BYTES)
        self.head_text, self._encoding = webencodings.decode(self.head, encoding)

    @property
    def is_blank(self) -> bool:
        return len(self.head) < _HEAD_BYTES and not self.head_text.strip()

    @property
    def share_read(self) -> float | None:
        return min(self._bytes_read / self._size, 1.0) if self._size else None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        chunk = self._unread[: len(buffer)] or self._stream.read(len(buffer))
        self._unread = self._unread[len(chunk) :]
        buffer[: len(chunk)] = chunk
        self._bytes_read += len(chunk)
        return len(chunk)

    def as_bytes(self) -> BinaryIO:
        return io.BufferedReader(self)

    def as_text(self) -> io.TextIOWrapper:
        """Line ends are kept. Bytes that cannot be decoded become surrogates, for `refuse_undecoded` to find."""
        return io.TextIOWrapper(self.as_bytes(), self._encoding.codec_info.name, "surrogateescape", newline="\n")

    def read_whole(self, limit: int) -> bytes:
        self.refuse_over(limit)
        content = self.head + self._stream.read(limit)
        self._size = len(content)
        self.refuse_over(limit)
        return content

    def refuse_over(self, limit: int) -> None:
        if self._size > limit:
            raise InputError(f"too large: the limit is {limit // MEGABYTE} MB")

    def refuse_undecoded(self, text: str, name_line: bool = True) -> None:
        if found := SURROGATE.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(
                (f"line {line}: " if name_line else "")
                + f"binary, or not {self._encoding.name.upper()}: name its encoding, as in --encoding windows-1252"
            )
