"""Word and OpenDocument files, as they read with every tracked change accepted.

Both are XML in a zip. python-docx and odfpy would not shorten this: neither resolves tracked changes.
"""

from collections.abc import Callable, Iterable, Iterator

from lxml.etree import _Element

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.archives import Archive
from ghostlight.readers.document import Block, Document
from ghostlight.readers.item import NOTES, Item, ReadOptions
from ghostlight.readers.source import Source

# A text box is stored twice, the second time as a fallback.
_WORD_UNSEEN = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")
_WORD_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_OFF = ("0", "false", "off")
_ODT_UNSEEN = ("{*}tracked-changes", "{*}annotation", "{*}note", "{*}ruby-text", "{*}desc", "{*}index-body")
_ODT_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_docx(source: Source, _: ReadOptions) -> Iterator[Item]:
    archive = _open(source)
    # Word for the web calls the main part document2.xml.
    parts = (link.get("Target", "") for link in archive.xml("_rels/.rels") if _is_main_part(link))
    root = archive.xml(next(parts, "word/document.xml").lstrip("/"))
    if _name(root) != "document":
        raise InputError("not a Word document, but another kind of Office file")
    has_notes = any(True for _ in root.iter("{*}footnoteReference", "{*}endnoteReference"))
    hidden = [run for run in root.iter("{*}r") if _word_value(run, "{*}rPr/{*}vanish") not in (None, *_WORD_OFF)]
    _empty([*root.iter(*_WORD_UNSEEN), *hidden])
    yield _item(source, list(root.iter("{*}p")), _word_text, _is_word_heading, has_notes)


def read_odt(source: Source, _: ReadOptions) -> Iterator[Item]:
    archive = _open(source)
    if "encrypted-package" in archive or b"encryption-data" in archive.part("META-INF/manifest.xml"):
        raise InputError("encrypted with a password")
    root = archive.xml("content.xml")
    body = root.find("{*}body/{*}text")
    if body is None:
        raise InputError("not an OpenDocument text, but another kind of OpenDocument file")
    has_notes = body.find(".//{*}note") is not None
    hidden_styles = {
        _attribute(style, "name")
        for style in root.iter("{*}style")
        if any(_attribute(part, "display") == "none" for part in style.iter("{*}text-properties"))
    }
    hidden = [each for each in body.iter() if hidden_styles and _attribute(each, "style-name") in hidden_styles]
    _empty([*body.iter(*_ODT_UNSEEN), *hidden])
    yield _item(source, list(body.iter("{*}p", "{*}h")), _odt_text, lambda each: _name(each) == "h", has_notes)


def _open(source: Source) -> Archive:
    source.refuse_over(limits.MAX_RICH_FILE_BYTES)
    return Archive(source)


def _item(
    source: Source,
    paragraphs: list[_Element],
    text_of: Callable[[_Element], str],
    is_heading: Callable[[_Element], bool],
    has_notes: bool,
) -> Item:
    if len(paragraphs) > limits.MAX_PARAGRAPHS:
        raise InputError(f"too large: the limit is {limits.MAX_PARAGRAPHS:,} paragraphs")
    blocks = []
    # A text box's paragraphs lie inside another paragraph. Read and emptied first, they are not read twice.
    for number, paragraph in reversed(list(enumerate(paragraphs))):
        if text := text_of(paragraph).strip():
            blocks.append(Block(str(number), text, "heading" if is_heading(paragraph) else None))
        _empty([paragraph])
    return Item(source.name, Document(blocks[::-1]), not_read=[NOTES] if has_notes else [])


def _is_main_part(link: _Element) -> bool:
    return link.get("Type", "").endswith("/officeDocument")


def _word_text(paragraph: _Element) -> str:
    parts = (part for run in paragraph.iter("{*}r") for part in run)
    return "".join(part.text or "" if _name(part) == "t" else _WORD_CHARACTERS.get(_name(part), "") for part in parts)


def _is_word_heading(paragraph: _Element) -> bool:
    return (_word_value(paragraph, "{*}pPr/{*}pStyle") or "").startswith(("Heading", "Title", "Subtitle"))


def _word_value(element: _Element, path: str) -> str | None:
    setting = element.find(path)
    return None if setting is None else _attribute(setting, "val") or ""


def _odt_text(paragraph: _Element) -> str:
    # White space in the file is only layout. What the writer typed is stored as elements.
    for part in paragraph.iter():
        part.text = _ODT_CHARACTERS.get(_name(part)) or (part.text or "").replace("\n", " ")
        part.tail = (part.tail or "").replace("\n", " ")
    return "".join(paragraph.itertext())


def _empty(elements: Iterable[_Element]) -> None:
    for element in elements:
        element.clear(keep_tail=True)


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: _Element, name: str) -> str | None:
    """In any namespace, since Word's strict and transitional forms differ in it."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)
