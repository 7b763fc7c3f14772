"""Where a block's paragraphs begin and end, and where a long one is cut into windows."""

import bisect
import itertools
import math
import re
from collections.abc import Iterator

from ghostlight.passages.normalise import LIST_MARK

Span = tuple[int, int]

WINDOW_LETTERS = 1100
"""About 220 words. Letters are counted because wrapping and markup do not change their number."""

_LINE = re.compile(r"([^\n\r\u2029]*)(\r\n|[\n\r\u2029]|\Z)")
_BLANK = re.compile(r"[\s>\u200b-\u200d\u2060\ufeff\u00ad]*")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))")
_ITEM = re.compile(rf"\s*{LIST_MARK}")
_HEADING = re.compile(r"\ufeff?#{1,6}\s.{0,100}$")
_WORD = re.compile(r"\S+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!?…][\W_]{0,8}$")


def find_paragraphs(text: str, start: int, end: int) -> Iterator[tuple[Span, bool]]:
    """Each paragraph, list item and fenced code block, and whether it is code."""
    lines: list[Span] = []
    fence = ""
    in_list = False

    def finish() -> Iterator[tuple[Span, bool]]:
        if lines:
            yield _trimmed(text, lines[0][0], lines[-1][1]), bool(fence)
            lines.clear()

    for found in _LINE.finditer(text, start, end):
        line = found[1]
        if fence:
            lines.append(found.span(1))
            if line.strip().startswith(fence):
                yield from finish()
                fence = ""
        elif opening := _FENCE.match(line):
            yield from finish()
            fence = opening[1]
            lines.append(found.span(1))
        elif _BLANK.fullmatch(line):
            yield from finish()
        else:
            # Wrapping can put a dash or a number at the start of a line, so a list has to announce itself.
            if not lines:
                in_list = bool(_ITEM.match(line))
            elif _ITEM.match(line) and (in_list or text[slice(*lines[-1])].rstrip(" *").endswith(":")):
                yield from finish()
                in_list = True
            lines.append(found.span(1))
            if found[2] == "\u2029" or (len(lines) == 1 and _HEADING.match(line)):
                yield from finish()
    yield from finish()


def cut_windows(text: str, start: int, end: int) -> list[Span]:
    """Even parts of at most about WINDOW_LETTERS, cut at a sentence's end where one is near."""
    if end - start <= WINDOW_LETTERS:
        return [(start, end)]
    words = list(_WORD.finditer(text, start, end))
    letters = list(itertools.accumulate(len(_NOT_LETTERS.sub("", word[0])) for word in words))
    count = math.ceil(letters[-1] / WINDOW_LETTERS)
    last_words = {len(words) - 1}
    for part in range(1, count):
        ideal, slack = letters[-1] * part / count, letters[-1] / count / 4
        near = range(bisect.bisect_left(letters, ideal - slack), bisect.bisect_right(letters, ideal + slack))
        sentence_ends = [place for place in near if _SENTENCE_END.search(words[place][0])]
        if near:
            last_words.add(min(sentence_ends or near, key=lambda place: abs(letters[place] - ideal)))
    edges = [-1, *sorted(last_words)]
    return [(words[before + 1].start(), words[last].end()) for before, last in itertools.pairwise(edges)]


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
