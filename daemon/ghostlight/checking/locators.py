"""Where a passage lies, in the terms that a person would use to find it."""

import re
from bisect import bisect_right
from functools import cached_property

from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.item import Item

_LINE_END = re.compile(r"\r{0,2}\n|\r")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_HEADING_CHARACTERS = 60


class Locator:
    def __init__(self, item: Item, extracted: ExtractedText) -> None:
        self._item, self._extracted = item, extracted

    def line(self, offset: int) -> int | None:
        """In the file, where its lines are the text's."""
        return bisect_right(self._line_ends, offset) + 1 if self._item.locate_by == "line" else self._item.line

    def page(self, offset: int) -> int | None:
        return bisect_right(self._item.page_starts, offset) or None

    def words(self, offset: int) -> str:
        match self._item.locate_by:
            case "line":
                return f"line {self.line(offset)}"
            case "page":
                return f"page {self.page(offset)}"
            case "row":
                return f"row {self._item.number}"
        place = f"paragraph {bisect_right(self._paragraph_ends, offset) + 1}"
        above = bisect_right(self._headings, offset - 1, key=lambda heading: heading[0])
        return f'{place}, under "{self._headings[above - 1][1]}"' if above else place

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.end() for found in _LINE_END.finditer(self._extracted.text)]

    @cached_property
    def _paragraph_ends(self) -> list[int]:
        return [found.end() for found in _PARAGRAPH_END.finditer(self._extracted.text)]

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        headings = (block for block in self._item.document.blocks if block.hint == "heading")
        return [(self._extracted.offset(block.id, 0), _shortened(block.text)) for block in headings]


def _shortened(heading: str) -> str:
    text = " ".join(heading.split())
    return text if len(text) <= _HEADING_CHARACTERS else f"{text[:_HEADING_CHARACTERS]}…"
