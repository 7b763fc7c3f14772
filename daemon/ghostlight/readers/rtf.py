"""Rich Text Format, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.decoding import whole_characters
from ghostlight.readers.document import Block, Document
from ghostlight.readers.item import NOTES, Item, ReadOptions
from ghostlight.readers.source import Source

# striprtf would keep deleted and hidden text, and print each link's address. After \* it skips the rest of the group.
_UNSEEN = re.compile(r"(\\\\)|\\(?:deleted|v|fldinst|fonttbl)1?(?![a-z0-9])")
# It also reads pictures one digit at a time.
_PICTURE_DATA = re.compile(r"(?:[0-9a-f]{64,}+\s*+){4,}+")
# And its search of a malformed font table can take hours, so it is given a plain one.
_FONT = re.compile(r"(\\f\d{1,9})(?:\\[a-z]{1,12}\d{0,9} ?){0,8}?(\\fcharset\d{1,3})")
_ESCAPED = re.compile(r"\\[\\{}]")


def read_rtf(source: Source, _: ReadOptions) -> Iterator[Item]:
    markup = source.read_whole(limits.MAX_RICH_FILE_BYTES).decode("cp1252", "replace")
    if "\\bin" not in markup:
        markup = _PICTURE_DATA.sub("", markup)
        braces = _ESCAPED.sub("", markup)
        if braces.count("{") > braces.count("}"):
            raise InputError("cut short: it ends in the middle of its text")
    seen = _UNSEEN.sub(lambda found: found[1] or r"\*\unseen", markup)
    fonts = "".join(f"{font}{charset} font;" for font, charset in _FONT.findall(markup))
    text = rtf_to_text(seen.replace("\\rtf", f"{{\\fonttbl{fonts}}}\\rtf", 1), errors="replace")  # type: ignore[no-untyped-call]
    lines = whole_characters(text).split("\n")
    blocks = [Block(str(number), line.strip()) for number, line in enumerate(lines) if line.strip()]
    yield Item(source.name, Document(blocks), not_read=[NOTES] if "\\footnote" in markup else [])
