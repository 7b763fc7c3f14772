"""Markdown, by a CommonMark parser. The file stays one block, so that offsets point into it."""

import html
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document, Hint, Kind, count_lines, count_words
from ghostlight.readers.page_rules import PATTERNS

if TYPE_CHECKING:
    from markdown_it.token import Token

# Each stands for one character of the file, and normalising removes both.
_MARKUP = "\u2060"
HIDDEN = "\u2063"

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+) *\r?\n(?:#.*\n)*[\w\"-]+ ?[:=](?s:.*?)^(?:---|\+\+\+|\.\.\.) *\r?$", re.MULTILINE
)
_INLINE = re.compile(
    r"""(?P<literal>\\[<&!]|(?<!`)(?P<ticks>`{1,3})[^`]{1,500}(?P=ticks))
    |(?P<opening><!--|<(?:script|style)\b)
    |(?P<edge></?(?:p|div|li|t[dh]|h[1-6]|summary|blockquote)(?:\s[^<>]{0,2000})?>)
    |(?P<entity>&\#?\w{2,8};)|(?P<space><br\ ?/?>)
    |</?[a-z][a-z0-9-]{0,30}(?:\s[^<>]{0,2000})?/?>
    |!\[[^\[\]]{0,500}(?=\]\()|(?<=\])\[[a-z][\w -]{0,50}\]""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSINGS = {"<!--": "-->", "<script": "</script>", "<style": "</style>"}


class Part(NamedTuple):
    start: int
    end: int
    hint: Hint | None
    voice: str


class Rendering(NamedTuple):
    text: str
    """As long as the source, with what a reader would not see masked."""
    parts: list[Part]
    """Paragraphs, headings and code. Each block quote is a voice."""
    hidden_words: int


def markdown_document(text: str, kind: Kind = "page") -> Document:
    """Raises InputError past a limit. The text is parsed when it is cut into passages."""
    _line_starts(text)
    return Document([Block("0", text, "markdown")], kind)


def render(source: str) -> Rendering:
    front = _FRONT_MATTER.match(source)
    body = front.end() if front else 0
    starts = [body + start for start in _line_starts(source[body:])]
    masks = [(0, HIDDEN * body)]
    parts: list[Part] = []
    quotes: list[str] = []
    in_heading = False
    for token in _parse(source[body:]):
        if token.type == "blockquote_open":
            quotes.append(f"quote {len(parts)}")
        elif token.type == "blockquote_close":
            quotes.pop()
        elif token.map and token.type in ("inline", "html_block", "fence", "code_block"):
            start, end = starts[token.map[0]], starts[token.map[1]]
            # Indented text is also how other dialects write a note or a definition.
            is_code = token.type == "fence" or (
                token.type == "code_block" and not PATTERNS["prose"].search(token.content)
            )
            hint: Hint | None = "code" if is_code or token.content.startswith("<pre><code") else None
            parts.append(Part(start, end, "heading" if in_heading else hint, quotes[-1] if quotes else ""))
            if not hint:
                masked = masks[-1][0] + len(masks[-1][1])
                masks += _masks(source, max(start, masked), end, is_html=token.type == "html_block")
        in_heading = token.type == "heading_open"
    pieces, copied, hidden_words = [], 0, 0
    for start, mask in masks:
        pieces += [source[copied:start], mask]
        copied = start + len(mask)
        hidden_words += count_words(source[start:copied]) if mask.startswith(HIDDEN) else 0
    return Rendering("".join([*pieces, source[copied:]]), parts, hidden_words)


def _line_starts(text: str) -> list[int]:
    if count_lines(text) > limits.MAX_MARKDOWN_LINES:
        raise InputError(f"too large: Markdown may have {limits.MAX_MARKDOWN_LINES:,} lines")
    return [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]


def _parse(text: str) -> "list[Token]":
    """Blocks only: the parser gives no offsets within a paragraph."""
    from markdown_it import MarkdownIt

    deadline = time.thread_time() + 2 * limits.PARSING_SECONDS  # This parser is written in Python.

    def refuse_if_late(*_: object) -> bool:
        if time.thread_time() > deadline:
            raise InputError("its Markdown is too tangled to be read")
        return False

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["inline", "text_join"])
    # As a rule that may end others, it is also asked for each line that they look ahead to.
    parser.block.ruler.before("code", "deadline", refuse_if_late, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser.parse(text)


def _masks(source: str, start: int, end: int, is_html: bool) -> Iterator[tuple[int, str]]:
    """Where each piece of inline markup starts, and what stands for it."""
    unclosed = set()
    while found := _INLINE.search(source, start, end):
        start, length = found.end(), len(found[0])
        if found["opening"]:
            closing = _CLOSINGS[found[0].lower()]
            # In HTML a comment runs on past blank lines. In a paragraph, one that is not closed is text.
            close = -1 if closing in unclosed else source.find(closing, start, None if is_html else end)
            if close < 0:
                unclosed.add(closing)
            else:
                start = close + len(closing)
                yield found.start(), HIDDEN * (start - found.start())
        elif not found["literal"]:
            shown = "\u2029" if found["edge"] else " " if found["space"] else html.unescape(found["entity"] or "")
            yield found.start(), shown.ljust(length, _MARKUP)
