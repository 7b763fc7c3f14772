"""An EPUB book: its chapters in reading order, as one document."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.archives import Archive
from ghostlight.readers.decoding import decode_text
from ghostlight.readers.document import Block, Document, Omission
from ghostlight.readers.html import html_document
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.source import Source

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(source: Source, _: ReadOptions) -> Iterator[Item]:
    source.refuse_over(limits.MAX_RICH_FILE_BYTES)
    archive = Archive(source)
    chapters = _chapters(archive)
    # Books with no lock on their text still scramble their fonts.
    locked = archive.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in archive else ()
    if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
        raise InputError("encrypted with DRM")
    blocks: list[Block] = []
    left_out: Counter[Omission] = Counter()
    for name in chapters:
        chapter = html_document(decode_text(archive.part(name)))
        blocks += [
            Block(str(number), block.text, block.hint) for number, block in enumerate(chapter.blocks, len(blocks))
        ]
        left_out.update(chapter.left_out)
        if len(blocks) > limits.MAX_DOCUMENT_BLOCKS:
            break  # It will be refused.
    yield Item(source.name, Document(blocks, left_out=dict(left_out)))


def _chapters(archive: Archive) -> dict[str, None]:
    """In order, and each once."""
    package_name = next(archive.xml("META-INF/container.xml").iter("{*}rootfile")).get("full-path", "")
    package = archive.xml(package_name)
    links = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
    spine = (links[entry.get("idref")] for entry in package.iter("{*}itemref"))
    return dict.fromkeys(posixpath.normpath(posixpath.join(posixpath.dirname(package_name), link)) for link in spine)
