"""Puts a PDF's lines in reading order, without running heads and page numbers."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

_NUMBER = re.compile(r"\d+|\b(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})\b")
_PAGE_NUMBER = re.compile(r"\W*(?:page\W*)?#(?:\W*(?:of\W*)?#)?\W*")
_MARGIN_ROWS = 3
_COLUMN_CHARACTERS = 20
# In sizes of the font. Double spacing is about 2.3.
_DEFAULT_PITCH = 1.2
_WIDEST_PITCH = 3


class Line(NamedTuple):
    """Lengths are in points."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    """It grows down the page."""
    size: float
    first_word: float
    """Its width."""

    def lies_under(self, other: "Line") -> bool:
        overlaps = self.left < other.right + self.size * 4 and other.left < self.right + self.size * 4
        return self.page == other.page and self.baseline > other.baseline and overlaps


class Spacing:
    """The usual distance between the lines of a paragraph."""

    def __init__(self, lines: list[Line]) -> None:
        steps: dict[float, Counter[float]] = {}
        for line, following in pairwise(lines):
            step = following.baseline - line.baseline
            if following.text[0].islower() and following.lies_under(line) and step < _WIDEST_PITCH * line.size:
                steps.setdefault(line.size, Counter())[round(step, 1)] += 1
        self._pitches = {size: counts.most_common(1)[0][0] for size, counts in steps.items()}

    def is_wide(self, step: float, size: float) -> bool:
        return step > self._pitches.get(size, _DEFAULT_PITCH * size) + size / 5


def in_reading_order(pages: list[list[Line]]) -> list[Line]:
    """Nearly every program draws text in reading order, so that is kept unless it zigzags between columns."""
    return [line for page in _without_running_heads(pages) for line in _merged(_by_column(page))]


def _by_column(lines: list[Line]) -> list[Line]:
    def is_long(line: Line) -> bool:
        return len(line.text) >= _COLUMN_CHARACTERS

    crossings = [b.left for a, b in pairwise(lines) if b.left > a.right and is_long(a) and is_long(b)]
    if len(crossings) < max(3, len(lines) // 6):
        return lines
    gutter = statistics.quantiles(crossings, n=4)[0] - lines[0].size / 2
    ordered: list[Line] = []
    waiting: list[Line] = []
    for line in lines:
        if line.left >= gutter:
            waiting.append(line)
        elif line.right > gutter:
            ordered += [*_by_column(waiting), line]
            waiting = []
        else:
            ordered.append(line)
    return ordered + (_by_column(waiting) if ordered else waiting)


def _merged(lines: Iterable[Line]) -> list[Line]:
    """Joins the pieces of a line that a wide space or a raised mark has parted."""
    merged: list[Line] = []
    for line in lines:
        last = merged[-1] if merged else None
        if last and abs(line.baseline - last.baseline) < max(last.size, line.size) * 0.6 and line.left > last.left:
            main = max(last, line, key=lambda piece: len(piece.text))
            text = f"{last.text} {line.text}"
            merged[-1] = last._replace(text=text, right=line.right, baseline=main.baseline, size=main.size)
        else:
            merged.append(line)
    return merged


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A running head stands apart at a page's edge, at a height where most such lines recur, but for their numbers."""
    spacing = Spacing([line for page in pages for line in page])
    outer = {line for page in pages for line in _outer_lines(page, spacing)}
    pages_with = Counter(key for key, _ in {(_key(line), line.page) for line in outer})
    recurring = Counter(round(line.baseline) for line in outer if pages_with[_key(line)] > 1)
    every = Counter(round(line.baseline) for page in pages for line in page)

    def is_running(line: Line) -> bool:
        height, pattern = _key(line)
        return 2 * recurring[height] >= every[height] or bool(_PAGE_NUMBER.fullmatch(pattern))

    return [[line for line in page if not (line in outer and is_running(line))] for page in pages]


def _key(line: Line) -> tuple[int, str]:
    return round(line.baseline), _NUMBER.sub("#", line.text.casefold())


def _outer_lines(page: list[Line], spacing: Spacing) -> list[Line]:
    """Those of the first and last few rows that a gap parts from the rest."""
    if not page:
        return []
    size = statistics.mode(line.size for line in page)
    heights = sorted({round(line.baseline) for line in page})
    outer: set[int] = set()
    for rows in (heights, heights[::-1]):
        steps = enumerate(pairwise(rows[: _MARGIN_ROWS + 1]), 1)
        outer.update(rows[: max((n for n, (a, b) in steps if spacing.is_wide(abs(b - a), size)), default=0)])
    return [line for line in page if round(line.baseline) in outer]
