"""A message's attached files."""

import binascii
import email.policy
import io
import mimetypes
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from email.message import Message
from functools import partial

from msgspec.structs import replace

from ghostlight.errors import InputError
from ghostlight.readers.folders import is_excluded
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.source import Entry

_LONG_BASE64 = re.compile(rb"\n\r?\n((?:[A-Za-z0-9+/]{40,}+\r?\n){1000,}+[A-Za-z0-9+/=]*+)")
_FILE_HEADER = re.compile(
    rb"^content-(?:type:\s*(?:application|image|audio|video|font)/|disposition:\s*attachment)", re.I | re.M
)
_BASE64_HEADER = re.compile(rb"^content-transfer-encoding:\s*base64", re.I | re.M)
_LONGEST_HEADER = 8_000


def with_attachments(
    message: Item, files: Sequence[tuple[str, Callable[[], bytes]]], options: ReadOptions
) -> Iterator[Item | Entry]:
    """The message and then its files, or else the message with their names."""
    names = [] if options.attachments else [f"attachment {name}" for name, _ in files]
    yield replace(message, problem=None if message.document.blocks else "no text outside attachments", not_read=names)
    for name, content in files if options.attachments else ():
        if not is_excluded(name, options.exclude):
            yield Entry(f"{message.id}/{name}", partial(_opened, content))


def file_name(part: Message) -> str:
    try:
        # Against the standard, many programs write a name as they would a subject.
        name = str(email.policy.default.header_factory("subject", " ".join(part.get_filename("").split())))
    except (TypeError, ValueError):
        name = ""
    return name or "unnamed" + (mimetypes.guess_extension(part.get_content_type()) or "")


def _opened(content: Callable[[], bytes]) -> io.BytesIO:
    try:
        return io.BytesIO(content())
    except binascii.Error as error:
        raise InputError("cut short or damaged: its base64 does not decode") from error


class SlimMessage:
    """Keeps long files out of the parser, which needs eight times their size."""

    def __init__(self, source: bytes) -> None:
        self._whole = source
        self._cuts: dict[bytes, slice] = {}
        self.source = _LONG_BASE64.sub(self._cut, source)
        """The message with a short token in the place of each long file."""

    def content(self, part: Message) -> bytes:
        """Of one of the parts that `source` parses into."""
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes):
            return b""
        return binascii.a2b_base64(memoryview(self._whole)[self._cuts[content]]) if content in self._cuts else content

    def _cut(self, found: re.Match[bytes]) -> bytes:
        header = self._whole[max(found.start() - _LONGEST_HEADER, 0) : found.start()].rpartition(b"\n--")[2]
        if not (_FILE_HEADER.search(header) and _BASE64_HEADER.search(header)):
            return found[0]
        token = secrets.token_bytes(18)
        self._cuts[token] = slice(*found.span(1))
        return self._whole[found.start() : found.start(1)] + binascii.b2a_base64(token)
