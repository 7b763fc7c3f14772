"""The visible text of an HTML document, in blocks. extension/content/reader.js does this for a live page."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ghostlight.readers import hidden
from ghostlight.readers.document import Block, Hint, Kind
from ghostlight.readers.markup import parse_html


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SKIPPED_TAGS = _names("""head title script style noscript noframes template svg math canvas iframe object video audio
    nav button select textarea datalist rt rp""")
_SKIPPED_ROLES = _names("navigation menu menubar toolbar tablist search textbox searchbox combobox listbox button")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCK_TAGS = _HEADINGS | _names("""address article aside blockquote body caption center dd details dialog div dl dt
    fieldset figcaption figure footer form header hgroup hr legend li main menu ol p pre section summary table td th tr
    ul""")
_SIGNATURE_NAMES = _names(""".gmail_signature .moz-signature .moz-txt-sig .protonmail_signature_block #Signature
    #AppleMailSignature""")

_HTML_SPACE = re.compile(r"[ \t\n\r\f]+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_LOOSE_SPACE = re.compile(r" (?=[ \n])|(?<=\n) +")


class _Inherited(NamedTuple):
    hint: Hint | None = None
    preformatted: bool = False
    illegible: bool = False


def html_blocks(markup: str, kind: Kind = "page") -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []
    hint = None
    for piece in _pieces(parse_html(markup, kind), kind):
        if pieces and (piece is None or piece[1] != hint):
            text = "".join(pieces)
            for part in [text] if hint == "code" else _BLANK_LINE.split(_LOOSE_SPACE.sub("", text)):
                if part.strip():
                    blocks.append(Block(str(len(blocks)), part.strip(), hint))
            pieces.clear()
        if piece is not None:
            pieces.append(piece[0])
            hint = piece[1]
    return blocks


def _pieces(tree: LexborHTMLParser, kind: Kind) -> Iterator[tuple[str, Hint | None] | None]:
    """The visible text in order, with None at the edge of each block."""
    hidden_names = hidden.hidden_names(sheet.text() for sheet in tree.css("style:not([media=print])"))
    stack: list[tuple[LexborNode, _Inherited] | None] = [(tree.body, _Inherited())] if tree.body else []
    while stack:
        entry = stack.pop()
        if entry is None:
            yield None
            continue
        node, inherited = entry
        tag = node.tag
        if node.is_text_node and not inherited.illegible:
            text = node.text_content or ""
            yield text if inherited.preformatted else _HTML_SPACE.sub(" ", text), inherited.hint
        elif tag == "br":
            yield "\n", inherited.hint
        elif tag and node.is_element_node:
            own = _inherit(tag, node.attributes, inherited, kind, hidden_names)
            if tag in _BLOCK_TAGS:
                yield None
                stack.append(None)
            if own:
                stack.extend((child, own) for child in reversed(list(node.iter(include_text=True))))


def _inherit(
    tag: str, attributes: Mapping[str, str | None], outer: _Inherited, kind: Kind, hidden_names: set[str]
) -> _Inherited | None:
    """What holds for an element's text, or None if it is not to be read."""
    style = hidden.parse_style(attributes.get("style") or "")
    names = {f".{name}" for name in (attributes.get("class") or "").split()} | {f"#{attributes.get('id') or ''}"}
    # A page that hides its whole body shows it by script.
    is_hidden = tag != "body" and (hidden.hides(style) or ("display" not in style and bool(names & hidden_names)))
    if is_hidden or _is_skipped(tag, attributes, kind):
        return None
    hint = outer.hint
    if kind == "mail" and (tag == "blockquote" or hint == "quote"):
        hint = "quote"
    elif kind == "mail" and (names & _SIGNATURE_NAMES or "data-signatureblock" in attributes):
        hint = "signature"
    elif kind == "page" and tag == "pre":
        hint = "code"
    elif tag in _HEADINGS or attributes.get("role") == "heading":
        hint = hint or "heading"
    return _Inherited(
        hint,
        outer.preformatted or tag == "pre" or style.get("white-space", "").startswith("pre"),
        hidden.is_illegible(style["font-size"]) if "font-size" in style else outer.illegible,
    )


def _is_skipped(tag: str, attributes: Mapping[str, str | None], kind: Kind) -> bool:
    return (
        tag in _SKIPPED_TAGS
        or "hidden" in attributes
        or attributes.get("role") in _SKIPPED_ROLES
        or (tag == "dialog" and "open" not in attributes)
        # In a sent mail the attribute is left over from the editor, and the text is the message.
        or (kind == "page" and attributes.get("contenteditable", "false") != "false")
    )
