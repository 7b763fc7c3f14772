"""Joins a PDF's lines into paragraphs, across columns and pages, and mends their hyphens."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import pairwise

from ghostlight.readers.document import Block, Document
from ghostlight.readers.extracted import BLOCK_GAP
from ghostlight.readers.pdf.layout import Line, Spacing

_SENTENCE_END = re.compile(r"[.!?:…][\W\d]{0,5}$")
_BULLET = re.compile(r"[•◦▪‣●○■\uf0a7\uf0b7]")
_LIST_NUMBER = re.compile(r"(?:\d{1,2}[.)]|\[\d{1,3}\]|[-–*]) ")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})-\n([^\W\d_]+)")
_OPEN_ENDED = re.compile(r"\S[-–—/\u00ad]$")
_HYPHENATED_PREFIXES = ("self", "well", "half")
_NEARBY_LINES = 4
# Footnotes and captions may stand between two parts of a paragraph.
_INTERRUPTING_LINES = 40
_HEADING_WORDS = 20


def join_lines(lines: list[Line]) -> tuple[Document, list[int]]:
    """The document, and where each page begins in its extracted text."""
    hyphens = _Hyphens(lines)
    letters = Counter[float]()
    for line in lines:
        letters[line.size] += len(line.text)
    body_size = max(letters, key=letters.__getitem__, default=0)
    blocks: list[Block] = []
    page_starts: list[int] = []
    offset = 0
    for paragraph in _paragraphs(lines):
        pieces = [*(hyphens.mended(a.text, b.text) for a, b in pairwise(paragraph)), paragraph[-1].text]
        for line, piece in zip(paragraph, pieces, strict=True):
            page_starts += [offset] * (line.page + 1 - len(page_starts))
            offset += len(piece)
        text = "".join(pieces)
        is_heading = paragraph[0].size > body_size * 1.1 and len(text.split()) <= _HEADING_WORDS
        blocks.append(Block(str(len(blocks)), text, "heading" if is_heading else None))
        offset += len(BLOCK_GAP)
    return Document(blocks), page_starts


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    spacing = Spacing(lines)
    paragraphs: list[list[int]] = []
    # The paragraph of each of the last few lines, the latest first.
    recent: deque[list[int]] = deque(maxlen=_INTERRUPTING_LINES)
    for place, line in enumerate(lines):
        # A line that begins in lower case goes on from the one above, whatever their sizes.
        goes_on = line.text[0].islower() and line.lies_under(lines[place - 1])
        paragraph = next((each for each in recent if goes_on or _same_size(lines[each[-1]], line)), None)
        if paragraph is None or _breaks(lines, paragraph[-1], place, spacing):
            paragraphs.append(paragraph := [])
        paragraph.append(place)
        recent.appendleft(paragraph)
    return ([lines[place] for place in paragraph] for paragraph in paragraphs)


def _breaks(lines: list[Line], last: int, first: int, spacing: Spacing) -> bool:
    """Whether a paragraph ends with the one line, and another begins with the other."""
    line, following = lines[last], lines[first]
    ends_sentence = bool(_SENTENCE_END.search(line.text))
    begins_sentence = not following.text[0].islower()
    if _BULLET.match(following.text) or (ends_sentence and _LIST_NUMBER.match(following.text)):
        return True
    is_next = first == last + 1
    if is_next and following.lies_under(line) and spacing.is_wide(following.baseline - line.baseline, line.size):
        return begins_sentence or ends_sentence
    if not begins_sentence:
        return False
    if not is_next and ends_sentence:
        return True
    # Had the paragraph gone on, the next word would have been set in the room that is left.
    room = max(each.right for each in _column(lines, last)) - line.right - following.first_word
    if room > line.size * (0.75 if ends_sentence else 5) or (not is_next and len(_column(lines, last)) == 1):
        return True
    indent = following.left - min(each.left for each in _column(lines, first))
    own_indent = line.left - min(each.left for each in _column(lines, last))
    return ends_sentence and indent - own_indent > line.size * 0.7


def _column(lines: list[Line], place: int) -> list[Line]:
    """The line, with its neighbours of the same size above and below."""
    line = lines[place]
    nearby = lines[max(place - _NEARBY_LINES, 0) : place + _NEARBY_LINES + 1]
    overlapping = (each for each in nearby if each.left < line.right and line.left < each.right)
    return [each for each in overlapping if _same_size(each, line)] or [line]


def _same_size(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) < line.size * 0.07


class _Hyphens:
    """Tells a hyphen that broke a word from one that belongs in it, by how the document spells its other words."""

    def __init__(self, lines: list[Line]) -> None:
        text = "\n".join(line.text for line in lines).casefold()
        broken = _BROKEN_WORD.findall(text)
        self._words = Counter(_WORD.findall(_BROKEN_WORD.sub(" ", text)))
        compounds = sum(count for word, count in self._words.items() if "-" in word)
        # Word processors break no words unless asked to, and then few compounds fall at a line's end.
        self._breaks_words = len(broken) > compounds / 2 or any(head + tail in self._words for head, tail in broken)

    def mended(self, line: str, following: str) -> str:
        """The line, with what joins it to the next."""
        broken = _BROKEN_WORD.search(f"{line[-41:]}\n{following[:40]}")
        if line.endswith("\u00ad") or (broken and not self._belongs(*broken.groups())):
            return line[:-1]
        return line if _OPEN_ENDED.search(line[-2:]) else f"{line} "

    def _belongs(self, head: str, tail: str) -> bool:
        solid, hyphenated = (self._words[word.casefold()] for word in (head + tail, f"{head}-{tail}"))
        if solid or hyphenated:
            return hyphenated > solid
        are_words = all(len(part) > 2 and part.casefold() in self._words for part in (head, tail))
        return not self._breaks_words or are_words or tail.istitle() or head.casefold() in _HYPHENATED_PREFIXES
