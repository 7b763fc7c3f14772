"""Which words of a mail its sender wrote. Mail files, Thunderbird and webmail all come through here."""

from collections.abc import Sequence
from typing import NamedTuple

from ghostlight.readers.document import Block, Omission, Range
from ghostlight.readers.mail.lines import Line, split_lines
from ghostlight.readers.mail.quotes import unquoted_sections
from ghostlight.readers.mail.signatures import without_signature


class OwnWords(NamedTuple):
    ranges: list[Range]
    """In order, each as long as its block allows."""
    left_out: dict[Omission, int]


def own_words(blocks: Sequence[Block]) -> OwnWords:
    """Hints and voices are believed. What has neither is told by its text."""
    lines = list(split_lines(blocks))
    sections = list(unquoted_sections(lines))
    own = [line for section in sections for line in without_signature(section)]
    ranges: list[Range] = []
    for above, line in zip([None, *own], own, strict=False):
        continues = above and (above.number, above.block) == (line.number - 1, line.block)
        ranges.append(Range(line.block, ranges.pop().start if continues else line.start, line.end))
    unquoted = sum(map(_words, sections))
    return OwnWords(ranges, {"quoted": _words(lines) - unquoted, "signature": unquoted - _words(own)})


def _words(lines: Sequence[Line]) -> int:
    return sum(line.words for line in lines if line.text.strip("> "))
