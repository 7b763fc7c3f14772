"""What a reader is told, and what it gives for each document that it finds."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from ghostlight.readers.document import Document, Kind
from ghostlight.readers.formats import Format

if TYPE_CHECKING:
    from ghostlight.readers.mail.message import Headers

NOTES = "footnotes and endnotes"


class ReadOptions(Struct, frozen=True):
    format: Format | None = None
    """Of the files that are named, and of those in a folder whose suffix is unknown."""
    encoding: str | None = None
    """A codec, for text that is not Unicode."""
    kind: Kind = "page"
    """Of text, HTML and rows that do not say."""
    quoted: bool = False
    """Read a mail whole, as a page, and not only for its sender's words."""
    attachments: bool = False
    column: str | None = None
    exclude: tuple[str, ...] = ()


class Item(Struct, frozen=True):
    """One row of the output."""

    id: object
    """A row's own id may be any JSON value."""
    document: Document = Document([])
    headers: "Headers | None" = None
    problem: str | None = None
    """Why it has no text to check."""
    failed: bool = False
    """Whether the problem is an error. An encrypted message, or a picture in a folder, is none."""
    not_read: list[str] = []
    """Whole parts that were passed over, such as attachments."""
    file: str = ""
    """The name of the file that it came from."""
    number: int | None = None
    """Its place in a mailbox, or its row."""
    line: int | None = None
    """Where its row begins in the file."""
    locate_by: Literal["line", "page", "row", "paragraph"] = "paragraph"
    page_starts: list[int] = []
    """Offsets in the extracted text."""
    is_member: bool = False
    """Whether it was found in a folder, an archive or a mail, and not named."""
    share_read: float | None = 1.0
    """How much of its input ends with it. Unknown in a pipe."""


def failure(name: object, error: Exception) -> Item:
    cause = (error.strerror or "unreadable").lower() if isinstance(error, OSError) else str(error)
    return Item(name, problem=cause, failed=True, file=str(name))
