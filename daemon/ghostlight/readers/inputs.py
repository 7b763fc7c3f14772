"""The documents in a file, a pipe or a Maildir, read one at a time."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document, Kind
from ghostlight.readers.formats import HEADER_FIELD, MBOX_SEPARATOR, Format, detect_format
from ghostlight.readers.source import SURROGATE, Source

if TYPE_CHECKING:
    from ghostlight.readers.mail.message import Headers

STANDARD_INPUT = "-"
_BYTE_ORDER_MARK = "\ufeff"
_NO_TEXT = Document([], "mail")


class ReadOptions(Struct, frozen=True):
    format: Format | None = None
    encoding: str | None = None
    kind: Kind = "page"
    """Of text, HTML and rows that do not say."""
    quoted: bool = False
    """Read a mail whole, as a page, and not only for its sender's words."""


class Item(Struct, frozen=True):
    id: object
    """A row's own id may be any JSON value."""
    document: Document
    headers: "Headers | None" = None
    problem: str | None = None
    """Why a message has no text to check."""
    number: int | None = None
    """Its place in a mailbox, or its line in JSON Lines."""
    share_read: float | None = 1.0
    """How much of its input ends with it. Unknown in a pipe."""
    is_verbatim: bool = False
    """Whether the document's text is the file's, line for line."""


def read_input(name: str, options: ReadOptions) -> Iterator[Item | InputError]:
    """A failure is yielded, not raised, since rows may follow it. Its message leaves out the input's name."""
    try:
        for item in _open(name, options):
            if options.quoted and isinstance(item, Item):
                item = replace(item, document=Document(item.document.blocks, "page"))
            yield item
    except InputError as error:
        yield error
    except OSError as error:
        yield InputError(_cause(error))
    except UnicodeDecodeError as error:
        yield InputError(f"not {error.encoding.upper()} text: {error.reason}")


def _open(name: str, options: ReadOptions) -> Iterator[Item | InputError]:
    path = Path(name)
    if name != STANDARD_INPUT and path.is_dir():
        yield from _maildir(path)
        return
    with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else path.open("rb") as stream:
        yield from _items(name, Source(stream, options.encoding or "utf-8"), options)


def _items(name: str, source: Source, options: ReadOptions) -> Iterator[Item | InputError]:
    form = options.format or detect_format(name, source.head_text)
    if source.is_blank:
        raise InputError("empty")
    if form == "mbox":
        yield from _mbox(name, source)
    elif form == "eml":
        yield _eml(name, source)
    elif "\0" in source.head_text or source.head.startswith((b"%PDF-", b"{\\rtf")):
        raise InputError("binary, or in a format that Ghostlight does not read: save it as text or HTML")
    elif form == "jsonl":
        yield from _rows(name, source, options.kind)
    else:
        blocks = _html(source, options) if form == "html" else [Block("0", _text(source))]
        yield Item(name, _within_limits(Document(blocks, options.kind)), is_verbatim=form == "text")


def _text(source: Source) -> str:
    source.refuse_over(limits.MAX_FILE_BYTES)
    text = source.as_text().read(limits.MAX_DOCUMENT_CHARACTERS + 1)
    if len(text) > limits.MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"too large: the limit is {limits.MAX_DOCUMENT_CHARACTERS:,} characters")
    source.refuse_undecoded(text)
    return text.removeprefix(_BYTE_ORDER_MARK)


def _html(source: Source, options: ReadOptions) -> list[Block]:
    from ghostlight.readers.html import html_document
    from ghostlight.readers.markup import decode_html

    markup = _text(source) if options.encoding else decode_html(source.read_whole(limits.MAX_FILE_BYTES))
    return html_document(markup, options.kind).blocks


def _rows(name: str, source: Source, kind: Kind) -> Iterator[Item | InputError]:
    read_line = partial(source.as_text().readline, limits.MAX_FILE_BYTES)
    for number, line in enumerate(iter(read_line, ""), 1):
        try:
            if len(line) == limits.MAX_FILE_BYTES:
                while line and not line.endswith("\n"):
                    line = read_line()
                raise InputError(f"too large: the limit is {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB a line")
            if line := line.removeprefix(_BYTE_ORDER_MARK).strip():
                source.refuse_undecoded(line, name_line=False)
                yield replace(_row(line, f"{name}:{number}", kind), number=number, share_read=source.share_read)
        except InputError as error:
            yield InputError(f"line {number}: {error}")


def _row(line: str, default_id: str, default_kind: Kind) -> Item:
    try:
        row = json.loads(line, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}") from error
    except (RecursionError, ValueError) as error:
        raise InputError("its JSON is nested too deep, or holds too long a number") from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise InputError('a row must be an object with a string "text"')
    # Other programs' rows have a "kind" of their own, which is no fault.
    kind = row["kind"] if row.get("kind") in ("page", "mail") else default_kind
    # Text that was cut in JavaScript can end in half an emoji. One character for another keeps the offsets.
    block = Block("0", SURROGATE.sub("\ufffd", row["text"]))
    return Item(row.get("id", default_id), _within_limits(Document([block], kind)))


def _eml(name: str, source: Source) -> Item:
    if not re.match(f"From |{HEADER_FIELD}", source.head_text.lstrip()):
        raise InputError("not a mail message: it does not begin with a header")
    return _message(name, source.read_whole(limits.MAX_MAIL_BYTES))


def _mbox(name: str, source: Source) -> Iterator[Item]:
    from ghostlight.readers.mail.mailboxes import mbox_messages

    if not re.match(MBOX_SEPARATOR, source.head_text.lstrip()):
        raise InputError('not an mbox: it does not begin with a "From " line')
    for number, message in enumerate(mbox_messages(source.as_bytes()), 1):
        yield replace(_message(f"{name}#{number}", message), number=number, share_read=source.share_read)


def _maildir(folder: Path) -> Iterator[Item]:
    from ghostlight.readers.mail.mailboxes import maildir_files

    files = maildir_files(folder)
    for number, file in enumerate(files, 1):
        try:
            with file.open("rb") as stream:
                item = _message(str(file), Source(stream).read_whole(limits.MAX_MAIL_BYTES))
        except (OSError, InputError) as error:  # A mail program may have moved it since the folder was listed.
            item = replace(_message(str(file), b""), problem=_cause(error))
        yield replace(item, number=number, share_read=number / len(files))


def _message(name: str, message: bytes) -> Item:
    from ghostlight.readers.mail.message import mail_document, mail_headers

    try:
        document = mail_document(message)
    except InputError as error:
        return Item(name, _NO_TEXT, mail_headers(message), str(error))
    return Item(name, document, mail_headers(message), None if document.blocks else "no text outside attachments")


def _within_limits(document: Document) -> Document:
    limits.checked_length(document)
    return document


def _cause(error: Exception) -> str:
    return (error.strerror or "unreadable").lower() if isinstance(error, OSError) else str(error)
