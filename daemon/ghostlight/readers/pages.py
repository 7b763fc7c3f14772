"""Files that hold one text or one web page."""

from collections.abc import Iterator

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.decoding import decode_text
from ghostlight.readers.document import Block, Document
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.source import Source

REPORT_MARK = '<meta name="generator" content="Ghostlight">'


def read_text(source: Source, options: ReadOptions) -> Iterator[Item]:
    text = decode_text(_content(source, options), options.encoding)
    yield Item(source.name, Document([Block("0", text)], options.kind), locate_by="line")


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Item]:
    from ghostlight.readers.markdown import markdown_document

    text = decode_text(_content(source, options), options.encoding)
    yield Item(source.name, markdown_document(text, options.kind), locate_by="line")


def read_html(source: Source, options: ReadOptions) -> Iterator[Item]:
    from ghostlight.readers.html import html_document
    from ghostlight.readers.markup import decode_html

    if REPORT_MARK in source.head_text:
        yield Item(source.name, problem="one of Ghostlight's own reports")
        return
    yield Item(source.name, html_document(decode_html(_content(source, options), options.encoding), options.kind))


def read_mhtml(source: Source, options: ReadOptions) -> Iterator[Item]:
    """A page that a browser saved with its pictures, in the format of a mail."""
    from ghostlight.readers.html import html_document
    from ghostlight.readers.mail.attachments import SlimMessage
    from ghostlight.readers.mail.message import parse_message
    from ghostlight.readers.markup import decode_html

    archive = parse_message(SlimMessage(source.read_whole(limits.MAX_MAIL_BYTES)).source)
    pages = [part for part in archive.walk() if part.get_content_type() == "text/html"]
    if not pages:
        raise InputError("not a saved page: it holds no HTML")
    if archive.defects:
        raise InputError("cut short or damaged: its last part does not end")
    content = pages[0].get_payload(decode=True)
    assert isinstance(content, bytes)
    # Browsers save the page's own bytes, and name their encoding only in its <meta>.
    document = html_document(decode_html(content, options.encoding))
    yield Item(source.name, document, not_read=["embedded frames"] if pages[1:] else [])


def _content(source: Source, options: ReadOptions) -> bytes:
    if b"\0" in source.head:
        decode_text(source.head, options.encoding)  # Refuses a binary file before the rest is read.
    return source.read_whole(limits.MAX_FILE_BYTES)
