"""Every limit on size and rate. docs/limits.md says what happens past each."""

from ghostlight.errors import InputError
from ghostlight.readers.document import Document

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 64 * MEGABYTE
# A Word, PDF or other file whose bulk is usually pictures, and a table.
MAX_RICH_FILE_BYTES = 200 * MEGABYTE
MAX_PDF_PAGES = 10_000
# In one part of a Word or OpenDocument file.
MAX_XML_TAGS = 4_000_000
# War and Peace has 3.2 million characters in 12,000 paragraphs.
MAX_DOCUMENT_CHARACTERS = 8_000_000
MAX_DOCUMENT_BLOCKS = 100_000
MAX_DOCUMENT_LINES = 300_000
MAX_PARAGRAPHS = 100_000
MAX_MARKDOWN_LINES = 100_000
MAX_HTML_TAGS = 500_000
# One message with its attachments. Mail servers stop at 25 to 150 MB.
MAX_MAIL_BYTES = 200 * MEGABYTE
MAX_MIME_DEPTH = 50
MAX_MAIL_TAGS = 100_000
MAX_MAIL_LINES = 3_000_000
MAX_MAIL_PARTS = 2_000
MAX_MAIL_BODY_LINES = 50_000
# Of processor time. Ordinary HTML parses in a hundredth of it.
PARSING_SECONDS = 2
PARSING_BYTES = 500 * MEGABYTE

MAX_ARCHIVE_BYTES = 4_000 * MEGABYTE
MAX_ARCHIVE_FILES = 50_000
# Prose packs about 4 to 1, and a word processor's XML up to 50 to 1. A small archive may always reach the floor.
MAX_UNPACKING_RATIO = 100
UNPACKING_FLOOR_BYTES = 100 * MEGABYTE
# Archives and attachments, one inside another.
MAX_CONTAINER_DEPTH = 4

MAX_CLIENTS = 64
PROOF_SECONDS = 5
MAX_GREETING_BYTES = 4_000
# Holds the largest document even if JSON escapes every character.
MAX_MESSAGE_BYTES = 64 * MEGABYTE

# For each client.
MAX_QUEUED_CHECKS = 256
MAX_QUEUED_BYTES = 80 * MEGABYTE
MAX_MESSAGES_PER_SECOND = 1_000
MAX_BYTES_PER_SECOND = 16 * MEGABYTE
STALLED_UNREAD_BYTES = 1 * MEGABYTE
MAX_UNREAD_BYTES = 64 * MEGABYTE

MAX_LOG_BYTES = 1 * MEGABYTE


def checked_length(document: Document) -> int:
    """The document's length in characters. Raises InputError if the document is past a limit."""
    if len(document.blocks) > MAX_DOCUMENT_BLOCKS:
        raise InputError(f"too large: {len(document.blocks):,} blocks, and the limit is {MAX_DOCUMENT_BLOCKS:,}")
    length = sum(len(block.text) for block in document.blocks)
    if length > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"too large: {length:,} characters, and the limit is {MAX_DOCUMENT_CHARACTERS:,}")
    return length
