"""Limits on what is read. docs/limits.md says what happens past each."""

from ghostlight.limits import MEGABYTE

MAX_PARAGRAPHS = 100_000
MAX_MARKDOWN_LINES = 100_000
MAX_HTML_TAGS = 500_000
MAX_MAIL_LINES = 3_000_000
MAX_MAIL_PARTS = 2_000
MAX_MAIL_BODY_LINES = 200_000
# Of processor time. Ordinary HTML parses in a hundredth of it.
PARSING_SECONDS = 2
PARSING_BYTES = 500 * MEGABYTE
