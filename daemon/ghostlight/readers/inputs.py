"""The documents in a file, a pipe, a folder or an archive, read one at a time."""

import errno
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Document
from ghostlight.readers.folders import folder_entries, is_excluded
from ghostlight.readers.formats import READERS, Format, format_by_content, format_by_suffix, refuse_mismatch
from ghostlight.readers.item import Item, ReadOptions, failure
from ghostlight.readers.source import Entry, Source

STANDARD_INPUT = "-"


def read_input(name: str, options: ReadOptions) -> Iterator[Item]:
    """Never raises: whatever cannot be read gets an item with the cause."""
    path = Path(name)
    try:
        if name == STANDARD_INPUT:
            if sys.stdin is None:
                raise InputError("standard input is closed")
            yield from read_entry(Entry(name, lambda: nullcontext(sys.stdin.buffer)), options)
        elif is_excluded(path.as_posix(), options.exclude):
            yield Item(name, problem="excluded", file=name, is_member=True)
        elif path.is_dir():
            yield from _folder(path, options)
        else:
            yield from read_entry(Entry(name, lambda: path.open("rb"), path.stat().st_size), options)
    except (InputError, OSError) as error:
        yield failure(name, error)


def read_entry(entry: Entry, options: ReadOptions) -> Iterator[Item]:
    """A file that the user named. Its content decides the format where its suffix does not."""
    return _file(entry, options.format or format_by_suffix(entry.name), options)


def read_member(found: Entry | Item, options: ReadOptions, outer: Source | None = None) -> Iterator[Item]:
    """A file that lay in a folder, an archive or a mail. Its format is never guessed."""
    if isinstance(found, Item):
        yield replace(found, file=str(found.id), is_member=True)
    elif form := found.format or format_by_suffix(found.name) or (None if outer else options.format):
        for item in _file(found, form, options, outer):
            if found.number and item.id == found.name:
                item = _in_mailbox(item, found.number)
            yield replace(item, is_member=True)
    else:
        yield from read_member(Item(found.name, problem="not a format that Ghostlight reads"), options)


def _folder(folder: Path, options: ReadOptions) -> Iterator[Item]:
    count = sum(1 for _ in folder_entries(folder, options))
    for place, found in enumerate(folder_entries(folder, options)):
        for item in read_member(found, options):
            yield replace(item, share_read=min((place + (item.share_read or 1)) / max(count, 1), 1))
    if not count:
        yield Item(str(folder), problem="a folder with nothing to check", file=str(folder))


def _in_mailbox(message: Item, number: int) -> Item:
    """A mail program may move a message at any time, so one that cannot be opened is no error."""
    from ghostlight.readers.mail.message import mail_headers

    return replace(message, number=number, failed=False, headers=message.headers or mail_headers(b""))


def _file(entry: Entry, form: Format | None, options: ReadOptions, outer: Source | None = None) -> Iterator[Item]:
    try:
        with entry.open() as stream:
            source = Source(entry, stream, outer)
            if source.is_blank:
                raise InputError("empty")
            if source.depth > limits.MAX_CONTAINER_DEPTH:
                raise InputError(f"it lies more than {limits.MAX_CONTAINER_DEPTH} archives or attachments deep")
            form = form or format_by_content(source.head_text)
            refuse_mismatch(form, source.head_text)
            yield from _contents(source, form, options)
    except ImportError:
        raise
    except Exception as error:
        # Each library has its own ways to fail on a damaged file, and its words may quote the text.
        is_known = isinstance(error, InputError) or getattr(error, "errno", None) not in (None, errno.EINVAL)
        damage = InputError(f"damaged: it cannot be read as {READERS[form or 'text'].noun} ({type(error).__name__})")
        yield failure(entry.name, error if is_known else damage)


def _contents(source: Source, form: Format, options: ReadOptions) -> Iterator[Item]:
    read = pkgutil.resolve_name(f"{__package__}.{READERS[form].function}")
    for found in read(source, options):
        if isinstance(found, Entry):
            yield from (replace(item, share_read=source.share_read) for item in read_member(found, options, source))
        else:
            document = replace(found.document, kind="page") if options.quoted else found.document
            yield within_limits(replace(found, document=document, file=source.name))


def within_limits(item: Item) -> Item:
    try:
        limits.checked_length(item.document)
    except InputError as error:
        return replace(item, document=Document([]), problem=str(error), failed=True)
    return item
