"""A document as one string, into which the command line's offsets point."""

from collections.abc import Sequence
from itertools import accumulate

from ghostlight.readers.document import Document, Range

BLOCK_GAP = "\n\n"


class ExtractedText:
    def __init__(self, document: Document) -> None:
        self.text = BLOCK_GAP.join(block.text for block in document.blocks)
        starts = accumulate((len(block.text) + len(BLOCK_GAP) for block in document.blocks), initial=0)
        self._starts = {block.id: start for block, start in zip(document.blocks, starts, strict=False)}

    def offset(self, block: str, place: int) -> int:
        return self._starts[block] + place

    def spans(self, ranges: Sequence[Range]) -> list[tuple[int, int]]:
        """The ranges, merged where only white space parts them. A quote or code between them stays outside."""
        spans: list[tuple[int, int]] = []
        for part in ranges:
            start, end = self.offset(part.block, part.start), self.offset(part.block, part.end)
            if spans and not self.text[spans[-1][1] : start].strip():
                start = spans.pop()[0]
            spans.append((start, end))
        return spans
