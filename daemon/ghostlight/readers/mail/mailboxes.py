"""Files that hold mail in the Internet format: one message, or an mbox of them."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from msgspec.structs import replace

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.formats import HEADER_FIELD, MBOX_SEPARATOR
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.mail.attachments import SlimMessage, file_name, with_attachments
from ghostlight.readers.mail.message import attached_files, mail_headers, message_document, parse_message
from ghostlight.readers.source import Entry, Source

_SEPARATOR = re.compile(MBOX_SEPARATOR.encode())
_FIELD = re.compile(HEADER_FIELD.encode())
_ESCAPED_FROM = re.compile(rb">+From ")


def read_eml(source: Source, options: ReadOptions) -> Iterator[Item | Entry]:
    if not re.match(f"From |{HEADER_FIELD}", source.head_text.lstrip()):
        raise InputError("not a mail message: it does not begin with a header")
    try:
        content = source.read_whole(limits.MAX_MAIL_BYTES)
    except InputError as error:
        yield Item(source.name, headers=mail_headers(source.head), problem=str(error), failed=True)
    else:
        yield from read_message(source.name, content, options)


def read_emlx(source: Source, options: ReadOptions) -> Iterator[Item | Entry]:
    """Apple Mail's form: the message's length, the message, and then its flags."""
    length = re.match(rb"(\d{1,12}) *\r?\n", source.head)
    if not length:
        raise InputError("not an Apple Mail message: it does not begin with its length")
    content = source.read_whole(limits.MAX_MAIL_BYTES)[length.end() : length.end() + int(length[1])]
    if len(content) < int(length[1]):
        raise InputError("cut short: it is shorter than its first line says")
    yield from read_message(source.name, content, options)


def read_mbox(source: Source, options: ReadOptions) -> Iterator[Item | Entry]:
    if not re.match(MBOX_SEPARATOR, source.head_text.lstrip()):
        raise InputError('not an mbox: it does not begin with a "From " line')
    for number, content in enumerate(mbox_messages(source.as_stream()), 1):
        for found in read_message(f"{source.name}#{number}", content, options):
            yield replace(found, number=number, share_read=source.share_read) if isinstance(found, Item) else found


def read_message(name: str, content: bytes, options: ReadOptions) -> Iterable[Item | Entry]:
    """A message that cannot be read still gets its item, with its headers."""
    headers = mail_headers(content)
    try:
        if len(content) > limits.MAX_MAIL_BYTES:
            raise InputError(f"too large: the limit is {limits.MAX_MAIL_BYTES // limits.MEGABYTE} MB")
        slim = SlimMessage(content)
        message = parse_message(slim.source)
        document = message_document(message)
        files = [(file_name(part), partial(slim.content, part)) for part in attached_files(message)]
    except InputError as error:
        return [Item(name, headers=headers, problem=str(error))]
    return with_attachments(Item(name, document, headers), files, options)


def mbox_messages(stream: IO[bytes]) -> Iterator[bytes]:
    """A message past the size limit is cut just after it.

    `mailbox.mbox` cannot serve: it opens its file for writing, cannot read a pipe, and holds any line whole.
    """
    message = io.BytesIO()
    separator = b""
    for line in iter(partial(stream.readline, limits.MEGABYTE), b""):
        if separator and _FIELD.match(line):
            if message.getvalue().strip():
                yield message.getvalue()
            message = io.BytesIO()
        elif separator and message.tell() <= limits.MAX_MAIL_BYTES:
            message.write(separator)
        separator = line if _SEPARATOR.fullmatch(line) else b""
        if not separator and message.tell() <= limits.MAX_MAIL_BYTES:
            message.write(line[1:] if _ESCAPED_FROM.match(line) else line)
    if message.getvalue().strip():
        yield message.getvalue()
