"""The messages of an mbox file or a Maildir, one at a time. Nothing is locked, moved or written."""

import mailbox
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.formats import HEADER_FIELD, MBOX_SEPARATOR

_SEPARATOR = re.compile(MBOX_SEPARATOR.encode())
_FIELD = re.compile(HEADER_FIELD.encode())
_ESCAPED_FROM = re.compile(rb">+From ")


def mbox_messages(stream: BinaryIO) -> Iterator[bytes]:
    """A message past the size limit is cut just after it.

    `mailbox.mbox` cannot serve: it opens its file for writing, cannot read a pipe, and holds any line whole.
    """
    message = bytearray()
    separator = b""
    for line in iter(partial(stream.readline, limits.MEGABYTE), b""):
        if separator and _FIELD.match(line):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= limits.MAX_MAIL_BYTES:
            message += separator
        separator = line if _SEPARATOR.fullmatch(line) else b""
        if not separator and len(message) <= limits.MAX_MAIL_BYTES:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
    if message.strip():
        yield bytes(message)


def maildir_files(folder: Path) -> list[Path]:
    """Those of its Maildir++ subfolders too. A file's name begins with its time of arrival."""
    if not ((folder / "cur").is_dir() or (folder / "new").is_dir()):
        raise InputError("a folder, but not a Maildir: name the files in it")
    folders = [folder, *sorted(folder / f".{name}" for name in mailbox.Maildir(folder, create=False).list_folders())]
    files = []
    for each in folders:
        files += sorted([*each.glob("cur/[!.]*"), *each.glob("new/[!.]*")], key=lambda file: file.name)
    return files
