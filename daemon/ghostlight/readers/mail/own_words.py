"""Which words of a mail its sender wrote. Mail files, Thunderbird and webmail all come through here."""

from collections.abc import Sequence

from ghostlight.readers.document import Block, Range
from ghostlight.readers.mail.lines import split_lines
from ghostlight.readers.mail.quotes import unquoted_sections
from ghostlight.readers.mail.signatures import without_signature


def own_words(blocks: Sequence[Block]) -> list[Range]:
    """One range a paragraph, in order. Hints are believed; what has none is told by its text."""
    ranges: list[Range] = []
    previous = None
    for section in unquoted_sections(list(split_lines(blocks))):
        for line in without_signature(section):
            continues = previous == line.number - 1 and not line.opens_paragraph
            ranges.append(Range(line.block, ranges.pop().start if continues else line.start, line.end))
            previous = line.number
    return ranges
