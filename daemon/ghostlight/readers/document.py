"""A document as every route hands it over: blocks of text."""

from typing import Literal

from msgspec import Struct

Kind = Literal["page", "mail"]
Hint = Literal["quote", "signature", "code", "heading", "markdown"]
Reason = Literal["too_short", "language", "not_prose"]
Omission = Literal[Reason, "quoted", "signature", "code", "hidden"]
"""Why words were not judged."""


class Block(Struct, frozen=True, omit_defaults=True):
    """One or more paragraphs, which passages/paragraphs.py tells apart, or a Markdown parser if the hint says so."""

    id: str
    text: str
    hint: Hint | None = None
    voice: str = ""
    """Who is speaking: empty for the article or the sender, and a name of its own for each comment or post."""


class Range(Struct, frozen=True):
    """Part of a block's text, in code points."""

    block: str
    start: int
    end: int


class Document(Struct, frozen=True):
    """In a mail, only the sender's own words are judged."""

    blocks: list[Block]
    kind: Kind = "page"
    left_out: dict[Omission, int] = {}
    """Words that the reader found and did not make into blocks."""


def count_lines(text: str) -> int:
    """Whichever line end it has."""
    return max(text.count("\n"), text.count("\r"))


def count_words(text: str) -> int:
    return len(text.split())
