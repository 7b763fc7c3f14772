"""The table of formats: how each is recognised, and what reads it. Light to import."""

import re
from pathlib import PurePath
from typing import Literal, NamedTuple

from ghostlight.errors import InputError

Format = Literal[
    "text",
    "markdown",
    "html",
    "mhtml",
    "docx",
    "odt",
    "rtf",
    "epub",
    "pdf",
    "csv",
    "jsonl",
    "eml",
    "emlx",
    "msg",
    "mbox",
    "zip",
]

# Not every program escapes a line of prose that begins with "From ", so the line must end as a time stamp does.
_TIME_STAMP = r"\d:\d\d(?::\d\d(?: +\S{1,10}){0,4}|(?: \S{1,6})? \d{4})"
MBOX_SEPARATOR = rf"From (?:.{{0,300}}{_TIME_STAMP}(?: remote from \S+)?|-?|MAILER-DAEMON|[^\s@]*@\S*) {{0,3}}\r?\n"
HEADER_FIELD = r"[!-9;-~]{1,100}:"

_LINES = r"(?:[^\r\n]++\r?\n)*"
_PROLOGUE = r"(?><\?xml[^>]*>\s*|<!--[\s\S]*?-->\s*)*+"
_ZIP = "PK(?:\x03\x04|\x05\x06)"
# How Microsoft's older binary files begin, .msg and .doc among them.
_COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1").decode(errors="replace")


class Reader(NamedTuple):
    noun: str
    suffixes: str
    function: str
    """In this package, and imported when first needed. It takes a Source and ReadOptions."""
    beginning: str | None = None
    """Tells the format where the suffix does not. The first in the table that matches wins."""
    signature: str | None = None
    """How every file of a binary format begins."""


READERS: dict[Format, Reader] = {
    "pdf": Reader("a PDF", ".pdf", "pdf.file:read_pdf", "%PDF-", r"[\s\S]{0,1024}%PDF-"),
    "rtf": Reader("an RTF document", ".rtf", "rtf:read_rtf", r"\{\\rtf", r"\{\\rtf"),
    "epub": Reader("an EPUB book", ".epub", "epub:read_epub", rf"{_ZIP}[\s\S]{{0,120}}application/epub", _ZIP),
    "odt": Reader(
        "an OpenDocument text", ".odt .ott", "office:read_odt", rf"{_ZIP}[\s\S]{{0,120}}opendocument\.text", _ZIP
    ),
    "docx": Reader(
        "a Word document", ".docx .docm .dotx", "office:read_docx", rf"{_ZIP}[\s\S]*\0word/[\w/]+\.xml", _ZIP
    ),
    # Spreadsheets and slides are archives too, but not of documents.
    "zip": Reader("a zip archive", ".zip", "archives:read_zip", rf"{_ZIP}(?![\s\S]*(?:\.rels|mimetype))", _ZIP),
    "msg": Reader("an Outlook message", ".msg", "mail.outlook:read_msg", None, _COMPOUND),
    "mhtml": Reader("a saved page", ".mhtml .mht", "pages:read_mhtml", "From: <Saved by "),
    "mbox": Reader("an mbox", ".mbox .mbx", "mail.mailboxes:read_mbox", MBOX_SEPARATOR + HEADER_FIELD),
    "emlx": Reader("an Apple Mail message", ".emlx", "mail.mailboxes:read_emlx", rf"\d+ +\n{HEADER_FIELD}"),
    "eml": Reader(
        "a mail message",
        ".eml",
        "mail.mailboxes:read_eml",
        rf"(?={HEADER_FIELD})(?={_LINES}(?:From|Received):){_LINES}(?:Date|To|Subject|Received):",
    ),
    "html": Reader(
        "HTML",
        ".html .htm .xhtml",
        "pages:read_html",
        rf"(?i){_PROLOGUE}<(?:!doctype html|(?:html|head|body|meta|article|div|p|h1)[\s>])",
    ),
    "jsonl": Reader(
        "JSON Lines", ".jsonl .ndjson", "json_lines:read_json_lines", r'\{\s*"(?:(?:id|text|kind)"\s*:|.*"text"\s*:)'
    ),
    "csv": Reader("a table", ".csv .tsv", "tables:read_table"),
    "markdown": Reader("Markdown", ".md .markdown .mdx .mdown", "pages:read_markdown"),
    "text": Reader("text", ".txt .text .rst", "pages:read_text"),
}


def format_by_suffix(name: str) -> Format | None:
    suffix = PurePath(name).suffix.lower()
    return next((form for form, reader in READERS.items() if suffix in reader.suffixes.split()), None)


def format_by_content(beginning: str) -> Format:
    matching = (form for form, reader in READERS.items() if re.match(reader.beginning or "(?!)", beginning.lstrip()))
    return next(matching, "text")


def refuse_mismatch(form: Format, beginning: str) -> None:
    """Raises InputError if a binary format is taken for another, or another for it."""
    expected, found = READERS[form], format_by_content(beginning)
    if form != "msg" and re.match(_COMPOUND, beginning):
        if form == "docx":
            raise InputError("encrypted with a password, or an old .doc: save it as a plain .docx")
        raise InputError("an old Office file or an Outlook message: save it as .docx, or name it .msg")
    if not expected.signature:
        is_other = bool(READERS[found].signature)
    elif re.match(expected.signature, beginning.lstrip()):
        # Any archive can be read as one, and its first bytes need not show what kind of document it holds.
        is_other = found not in (form, "text", "zip") and form != "zip"
    elif found == "text":
        raise InputError(f"not {expected.noun}: it does not begin as one")
    else:
        is_other = True
    if is_other:
        raise InputError(f"not {expected.noun} but {READERS[found].noun}: rename it, or pass --format {found}")
