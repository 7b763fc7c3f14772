"""A mail as a list of its non-blank lines, which is the same whether it came as plain text or as HTML."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Hint, count_lines

# ">", and the rarer "| " and "Name>" of some newsreaders. ">From " is a mailbox's escape, and no quote.
_QUOTE_MARK = re.compile(r"(?:[A-Z][A-Za-z]{0,11})?>(?!From |:$)|\|(?: |$)")
_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r|$)")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    """Its place among the mail's non-blank lines."""
    block: str
    start: int
    end: int
    text: str
    """With runs of white space collapsed."""
    hint: Hint | None
    opens_paragraph: bool

    @property
    def quoted(self) -> bool:
        return self.hint == "quote"

    @property
    def words(self) -> int:
        return self.text.lstrip("> ").count(" ") + 1


def split_lines(blocks: Sequence[Block]) -> Iterator[Line]:
    """A block in another's voice counts as quoted. Raises InputError past a limit."""
    if sum(count_lines(block.text) for block in blocks) > limits.MAX_MAIL_BODY_LINES:
        raise InputError(f"too large: a message's body may have {limits.MAX_MAIL_BODY_LINES:,} lines")
    number = 0
    for block in blocks:
        after_blank = True
        for match in _LINE.finditer(block.text):
            raw = match.group()
            text = " ".join(raw.split())
            if text:
                start = match.end() - len(raw.lstrip())
                hint = "quote" if block.voice or _QUOTE_MARK.match(text) else block.hint
                yield Line(number, block.id, start, match.start() + len(raw.rstrip()), text, hint, after_blank)
                number += 1
            after_blank = not text
