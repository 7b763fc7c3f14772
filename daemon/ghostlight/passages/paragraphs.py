"""Where a text's paragraphs begin and end, and where a long one is cut into windows."""

import bisect
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ghostlight.passages.normalise import BLANKS, LIST_MARK

Span = tuple[int, int]

WINDOW_LETTERS = 1100
"""About 220 words. Letters are counted because wrapping and markup do not change their number."""
WIDEST_WRAP = 120
"""Mail programs and printed pages wrap before this."""
_LONGEST_SENTENCE = 300
_NARROWEST_WRAP = 20
# Shares of a wrapped text's width. In proportional type, full lines differ in their number of characters.
_FULL_LINE = 0.6
_ROOM_TO_SPARE = 0.85

_LINE = re.compile(r"([^\n\r\u2029]*)(\r{0,2}\n|[\r\u2029]|\Z)")
_BLANK = re.compile(r"[\s>\u200b-\u200d\u2060\u2063\ufeff\u00ad]*")
_RULE = re.compile(r"(?:[-=~*_#^+] ?){3,}+|(?:`{3,}|~{3,})[\w+-]*")
_ITEM = re.compile(LIST_MARK)
_HEADING = re.compile(r"\ufeff?#{1,6}\s.{0,100}$")
_WORD = re.compile(rf"[^\s{BLANKS}]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!?…][\W_]{0,8}$")
_BETWEEN_SENTENCES = re.compile(r"[.!?][\"'”’)]?\s+\W?[A-Z]")


class _Line(NamedTuple):
    start: int
    text: str
    indent: int
    gap: int
    """The blank lines above it. A rule counts for two."""

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-9:]) is not None


def find_paragraphs(text: str, start: int, end: int, short_lines_end: bool = True) -> Iterator[Span]:
    """Each paragraph and list item. In wrapped text, `short_lines_end` takes a short line for a paragraph's last."""
    every_line = list(_lines(text, start, end))
    for chunk in [every_line] if len(every_line) == 1 else _chunks(_single_spaced(every_line)):
        for lines in _paragraphs(chunk, short_lines_end) if len(chunk) > 1 else [chunk]:
            yield lines[0].start, lines[-1].start + len(lines[-1].text)


def _lines(text: str, start: int, end: int) -> Iterator[_Line]:
    gap = 0
    for found in _LINE.finditer(text, start, end):
        line = found[1].strip()
        if _BLANK.fullmatch(line):
            gap += 1
        elif _RULE.fullmatch(line):
            gap += 2
        else:
            indent = len(found[1]) - len(found[1].lstrip())
            yield _Line(found.start() + indent, line, indent, gap)
            gap = 0
        gap += 2 * (found[2] == "\u2029")


def _chunks(lines: Sequence[_Line], gap: int = 0) -> Iterator[Sequence[_Line]]:
    """Runs of lines that are this far apart."""
    edges = [place for place, line in enumerate(lines) if line.gap != gap or not place]
    return (lines[first:end] for first, end in itertools.pairwise([*edges, len(lines)]))


def _single_spaced(lines: Sequence[_Line]) -> list[_Line]:
    """Some programs put a blank line after every wrapped line. It shows in sentences that run on across them."""
    result: list[_Line] = []
    for run in _chunks(lines, gap=1):
        running_on = sum(_runs_on(*pair, WIDEST_WRAP) for pair in itertools.pairwise(run))
        is_double_spaced = running_on > 1 and 2 * running_on >= len(run) - 1
        result += [run[0], *(line._replace(gap=0) for line in run[1:])] if is_double_spaced else run
    return result


def _paragraphs(lines: Sequence[_Line], short_lines_end: bool) -> Iterator[Sequence[_Line]]:
    """Lines with no blank line between them: one wrapped paragraph, or several, or a paragraph a line, or a list."""
    lengths = sorted(len(line.text) for line in lines)
    width = lengths[len(lengths) * 3 // 4]
    full = [line for line in lines[:-1] if len(line.text) >= _FULL_LINE * width]
    is_wrapped = width <= _LONGEST_SENTENCE and 2 * sum(line.ends_sentence for line in full) < len(full)
    wraps_widely = width > WIDEST_WRAP and any(_runs_on(*pair, _LONGEST_SENTENCE) for pair in itertools.pairwise(lines))
    # Some write a sentence a line, and mean one paragraph.
    is_unwrapped = not wraps_widely and any(map(_is_whole_paragraph, lines))
    first, in_list = 0, bool(_ITEM.match(lines[0].text))
    for place, (line, below) in enumerate(itertools.pairwise(lines), 1):
        # Wrapping can put a dash or a number at the start of a line, so a list has to announce itself.
        if _ITEM.match(below.text) and (in_list or line.text.rstrip(" *").endswith(":")):
            ends = in_list = True
        elif (place == first + 1 and _HEADING.match(line.text)) or (line.text[0] == ">") != (below.text[0] == ">"):
            ends, in_list = True, bool(_ITEM.match(below.text))
        elif is_unwrapped:
            is_long = max(len(line.text), len(below.text)) > WIDEST_WRAP
            ends = line.ends_sentence or (is_long and not below.text[0].islower())
        else:
            ends = short_lines_end and is_wrapped and _ends_early(line, below, width)
        if ends:
            yield lines[first:place]
            first = place
    yield lines[first:]


def _runs_on(line: _Line, below: _Line, widest: int) -> bool:
    return _NARROWEST_WRAP <= len(line.text) <= widest and not line.ends_sentence and below.text[0].islower()


def _is_whole_paragraph(line: _Line) -> bool:
    length = len(line.text)
    return length > _LONGEST_SENTENCE or (length > WIDEST_WRAP and _BETWEEN_SENTENCES.search(line.text) is not None)


def _ends_early(line: _Line, below: _Line, width: int) -> bool:
    """Whether the writer broke the line, and not the wrapping: the next word would have fitted, or is indented."""
    if not line.ends_sentence or below.text[0].islower():
        return False
    is_indented = below.indent > line.indent and not _ITEM.match(line.text)
    return is_indented or len(line.text) + 1 + len(below.text.split(maxsplit=1)[0]) < _ROOM_TO_SPARE * width


def cut_windows(text: str, start: int, end: int) -> list[Span]:
    """Even parts of at most about WINDOW_LETTERS, cut at a sentence's end where one is near."""
    words = [] if end - start <= WINDOW_LETTERS else [word.span() for word in _WORD.finditer(text, start, end)]
    if not words:
        return [(start, end)]
    texts = (text[first:last] for first, last in words)
    letters = list(itertools.accumulate(len(word if word.isalnum() else _NOT_LETTERS.sub("", word)) for word in texts))
    count = math.ceil(letters[-1] / WINDOW_LETTERS)
    last_words = {len(words) - 1}
    for part in range(1, count):
        ideal, slack = letters[-1] * part / count, letters[-1] / count / 4
        near = range(bisect.bisect_left(letters, ideal - slack), bisect.bisect_right(letters, ideal + slack))
        sentence_ends = [place for place in near if _SENTENCE_END.search(text, *words[place])]
        if near:
            last_words.add(min(sentence_ends or near, key=lambda place: abs(letters[place] - ideal)))
    edges = [-1, *sorted(last_words)]
    return [(words[before + 1][0], words[last][1]) for before, last in itertools.pairwise(edges)]
