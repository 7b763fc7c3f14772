"""Every limit on size and rate. docs/limits.md says what happens past each."""

from ghostlight.errors import InputError
from ghostlight.readers.document import Document

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 64 * MEGABYTE
# War and Peace has 3.2 million characters in 12,000 paragraphs.
MAX_DOCUMENT_CHARACTERS = 8_000_000
MAX_DOCUMENT_BLOCKS = 100_000
# One message with its attachments. Mail servers stop at 25 to 150 MB.
MAX_MAIL_BYTES = 200 * MEGABYTE
MAX_MIME_DEPTH = 50
MAX_MAIL_TAGS = 100_000
# Browsers flatten a page below 512 levels.
MAX_HTML_DEPTH = 5_000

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
