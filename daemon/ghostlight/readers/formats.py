"""Which format a file is in: by its suffix, or else by how it begins."""

import re
from pathlib import PurePath
from typing import Literal

Format = Literal["text", "html", "jsonl", "eml", "mbox"]

# "From", perhaps a sender, and a time. Not every program escapes a line of prose that begins with "From ".
MBOX_SEPARATOR = r"From (?:.{0,300}\d:\d\d.{0,60}|\S{0,300} {0,3})\r?\n"
HEADER_FIELD = r"[!-9;-~]{1,100}:"

_SUFFIXES: dict[Format, str] = {
    "text": ".txt .text .md .markdown .rst",
    "html": ".html .htm .xhtml",
    "jsonl": ".jsonl .ndjson",
    "eml": ".eml",
    "mbox": ".mbox .mbx",
}
_LINES = r"(?:[^\r\n]++\r?\n)*"
_PROLOGUE = r"(?><\?xml[^>]*>\s*|<!--[\s\S]*?-->\s*)*+"
_BEGINNINGS: dict[Format, str] = {
    "mbox": MBOX_SEPARATOR + HEADER_FIELD,
    "eml": rf"(?={HEADER_FIELD})(?={_LINES}(?:From|Received):){_LINES}(?:Date|To|Subject|Received):",
    "html": rf"(?i){_PROLOGUE}<(?:!doctype html|(?:html|head|body|meta|article|div|p|h1)[\s>])",
    "jsonl": r'\{\s*"(?:(?:id|text|kind)"\s*:|.*"text"\s*:)',
}


def detect_format(name: str, beginning: str) -> Format:
    suffix = PurePath(name).suffix.lower()
    by_suffix = (form for form, suffixes in _SUFFIXES.items() if suffix in suffixes.split())
    by_content = (form for form, pattern in _BEGINNINGS.items() if re.match(pattern, beginning.lstrip()))
    return next(by_suffix, None) or next(by_content, "text")
