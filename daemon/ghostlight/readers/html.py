"""The text of a saved HTML page or mail, in blocks. extension/content/reader.js does this for a live page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers import hidden
from ghostlight.readers.document import Block, Document, Hint, Kind, Omission, count_words
from ghostlight.readers.markup import parse_html
from ghostlight.readers.page_rules import CHARACTERS, PATTERNS, SELECTORS
from ghostlight.readers.voices import Box, Declared, PageBlock, credit_of, find_voices

_BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section summary table tbody
    td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_HTML_SPACE = re.compile(r"[ \t\n\r\f]+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_LOOSE_SPACE = re.compile(r" (?=[ \n])|(?<=\n) +")
_NO_RULES: Set[str] = frozenset()


class _Level(NamedTuple):
    """What holds for the text of an element whose children are being read."""

    box: Box
    hint: Hint | None = None
    keeps_lines: bool = False
    hidden: bool = False
    illegible: bool = False
    within: Set[str] = _NO_RULES
    """The rules that it or an ancestor matches, of those that pass down, and "pre"."""


def html_document(markup: str, kind: Kind = "page") -> Document:
    """Raises InputError past a limit."""
    reader = _Reader(kind)
    if body := parse_html(markup, kind).body:
        reader.read(body)
    voices = find_voices(reader.boxes, reader.blocks) if kind == "page" else [""] * len(reader.blocks)
    blocks = [Block(str(place), block.text, block.hint, voices[place]) for place, block in enumerate(reader.blocks)]
    return Document(blocks, kind, dict(+reader.left_out))


class _Reader:
    def __init__(self, kind: Kind) -> None:
        self.blocks: list[PageBlock] = []
        self.boxes: list[Box] = []
        self.left_out: Counter[Omission] = Counter()
        self._kind = kind
        self._rules: dict[int, set[str]] = defaultdict(set)
        self._pieces: list[str] = []
        self._authors: list[str] = []
        self._link = ""

    def read(self, body: LexborNode) -> None:
        self._match_rules(body)
        page = _Level(Box("html", "", None, 0, None, 0))
        # A stack of our own, since pages nest deeper than recursion would go.
        stack: list[tuple[Iterator[LexborNode], _Level, bool]] = [(iter([body]), page, False)]
        while stack:
            children, level, is_block = stack[-1]
            node = next(children, None)
            if node is None:
                stack.pop()
                if is_block:
                    self._end_block(level)
                level.box.end = len(self.blocks)
            elif node.is_text_node:
                self._add_text(node.text_content or "", level)
            elif node.is_element_node and (entered := self._enter(node, level)):
                stack.append((self._children(node), *entered))

    def _match_rules(self, root: LexborNode) -> None:
        for name, selector in SELECTORS.items():
            for node in root.css(selector):
                self._rules[node.mem_id].add(name)

    def _children(self, node: LexborNode) -> Iterator[LexborNode]:
        if node.tag == "template":  # A declarative shadow root.
            node = node.template_fragments()[0]
            self._match_rules(node)
        return node.iter(include_text=True)

    def _enter(self, node: LexborNode, outer: _Level) -> tuple[_Level, bool] | None:
        """The element's level and whether it is a block, or None if it is not to be read."""
        tag, attributes, rules = node.tag or "", node.attributes, self._rules.get(node.mem_id, _NO_RULES)
        style = hidden.parse_style(declarations) if (declarations := attributes.get("style")) else {}
        is_hidden = outer.hidden or hidden.hides(tag, attributes, style)
        if tag == "br" and not is_hidden:
            self._pieces.append("\n")
        hint = self._hint(tag, rules, outer)
        is_box = tag in _BLOCK_TAGS or "-" in tag
        declared: Declared = "comment" if "comment" in rules else "article" if "article" in rules else None
        is_block = not is_hidden and (tag in _BLOCK_TAGS or hint != outer.hint or bool(is_box and declared))
        if is_block:
            self._end_block(outer)
        if self._is_skipped(node, attributes, rules, outer):
            return None
        box = outer.box
        if is_box:
            box = Box(tag, attributes.get("class") or "", box, box.depth + 1, declared, len(self.blocks))
            self.boxes.append(box)
        # A class such as "author-ann" on a wrapper says nothing of the paragraphs inside it.
        within = outer.within - {"author"} if is_block and "author" in outer.within else outer.within
        if rules or tag == "pre":
            within = within | (rules & {"author", "link", "control"}) | ({tag} & {"pre"})
        keeps_lines = outer.keeps_lines or tag == "pre" or style.get("white-space", "").startswith(("pre", "break"))
        illegible = hidden.is_illegible(attributes, style, outer.illegible)
        return _Level(box, hint, keeps_lines, is_hidden, illegible, within), is_block

    def _hint(self, tag: str, rules: Set[str], outer: _Level) -> Hint | None:
        if self._kind == "mail":
            if tag == "blockquote" or outer.hint == "quote":
                return "quote"
            if "signature" in rules:
                return "signature"
        elif tag == "x:code" and "pre" in outer.within:
            return "code"
        return outer.hint or ("heading" if "heading" in rules else None)

    def _is_skipped(self, node: LexborNode, attributes: hidden.Attributes, rules: Set[str], outer: _Level) -> bool:
        if "control" in rules and "control" not in outer.within:
            return len(" ".join(node.text().split())) <= CHARACTERS["label"]
        # In a sent mail the attribute is left over from the editor, and the text is the message.
        is_editable = attributes.get("contenteditable", "false") != "false"
        return "unread" in rules or (self._kind == "page" and (is_editable or "navigation" in rules))

    def _add_text(self, text: str, level: _Level) -> None:
        if level.hidden or level.illegible:
            self.left_out["hidden"] += count_words(text)
            return
        self._pieces.append(text if level.keeps_lines else _HTML_SPACE.sub(" ", text))
        if level.within and (words := " ".join(text.split())):
            if "author" in level.within:
                self._authors.append(words)
            if "link" in level.within:
                self._link = self._link or words

    def _end_block(self, level: _Level) -> None:
        if not self._pieces:
            return
        whole = "".join(self._pieces)
        for part in [whole] if level.hint == "code" else _BLANK_LINE.split(_LOOSE_SPACE.sub("", whole)):
            if text := part.strip():
                # List archives, standards and plain text files are prose in a <pre>.
                is_code = self._kind == "page" and "pre" in level.within and not PATTERNS["prose"].search(text)
                hint = "code" if is_code else level.hint
                credit = credit_of(text, hint, level.box.tag, self._authors, self._link)
                self.blocks.append(PageBlock(text, hint, level.box, credit))
                if len(self.blocks) > limits.MAX_DOCUMENT_BLOCKS:
                    raise InputError(f"too large: it has more than {limits.MAX_DOCUMENT_BLOCKS:,} blocks")
        self._pieces, self._authors, self._link = [], [], ""
