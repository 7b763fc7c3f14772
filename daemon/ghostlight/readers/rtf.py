"""Rich Text Format, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.decoding import whole_characters
from ghostlight.readers.document import Block, Document
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.source import Source

# striprtf would keep deleted and hidden text, and print each link's address. After \* it skips the rest of the group.
_UNSEEN = re.compile(r"(\\\\)|\\(?:deleted|v|fldinst)1?(?![a-z0-9])")
# It also reads pictures one digit at a time.
_PICTURE_DATA = re.compile(r"(?:[0-9a-f]{64,}+\s*+){4,}+")
_ESCAPED = re.compile(r"\\[\\{}]")


def read_rtf(source: Source, _: ReadOptions) -> Iterator[Item]:
    markup = source.read_whole(limits.MAX_RICH_FILE_BYTES).decode("cp1252", "replace")
    if "\\bin" not in markup:
        markup = _PICTURE_DATA.sub("", markup)
        braces = _ESCAPED.sub("", markup)
        if braces.count("{") > braces.count("}"):
            raise InputError("cut short: it ends in the middle of its text")
    seen = _UNSEEN.sub(lambda found: found[1] or r"\*\unseen", markup)
    text = rtf_to_text(seen, errors="replace")  # type: ignore[no-untyped-call]
    lines = whole_characters(text).split("\n")
    blocks = [Block(str(number), line.strip()) for number, line in enumerate(lines) if line.strip()]
    yield Item(source.name, Document(blocks), not_read=["footnotes and endnotes"] if "\\footnote" in markup else [])
