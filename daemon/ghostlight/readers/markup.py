"""From HTML source to a tree, without the time that the standard's parsing takes on deep or tangled markup."""

import re
import subprocess
import sys
import threading
from contextlib import suppress

import webencodings
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Kind

# The parser's worst case on this much is well under a second.
_HARMLESS_CHARACTERS = 100_000
_TRIAL = (
    "import sys; from selectolax.lexbor import LexborHTMLParser; "
    f"LexborHTMLParser(sys.stdin.buffer.read(), options={LexborDocumentOptions.WO_EVENTS.value})"
)

_CHARSET_OR_SKIPPED = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(script|style|title|textarea)\b(?![^<>]{0,200}/>).*?(?:</\1|\Z)
    |<(?:meta\s[^<>]{0,200}charset|\?xml\s[^<>]{0,50}encoding)\s{0,3}=[\s"']{0,3}(?P<label>[\w-]{1,30})""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_FORMATTING_TAG = re.compile(
    r"<(/?)(?=(?:a|b|big|em|font|i|nobr|s|small|strike|strong|tt|u|code)[\s/>])", re.IGNORECASE
)
# XHTML closes these by a slash, which HTML ignores: all that follows would be the element's unread content.
_SELF_CLOSED = re.compile(
    r"<(title|script|style|textarea|iframe|noframes|template|object|video|audio|canvas|select|button|nav)"
    r"(\s[^<>]{0,2000})?/>",
    re.IGNORECASE,
)


def decode_html(source: bytes, fallback: str | None = None) -> str:
    """As a browser does: by the byte-order mark, or else by <meta>, or else as a text file is."""
    labels = (found["label"].decode() for found in _CHARSET_OR_SKIPPED.finditer(source) if found["label"])
    encoding = next(filter(None, map(webencodings.lookup, labels)), None)
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    if encoding and not encoding.name.startswith("utf-16"):
        return webencodings.decode(source, encoding)[0]
    from ghostlight.readers.decoding import decode_text

    return decode_text(source, fallback)


def parse_html(markup: str, kind: Kind) -> LexborHTMLParser:
    """Raises InputError past a limit. Formatting elements get the prefix "x:"."""
    most_tags = limits.MAX_MAIL_TAGS if kind == "mail" else limits.MAX_HTML_TAGS
    if max(markup.count("<") - markup.count("</"), markup.count("</")) > most_tags:
        raise InputError(f"too large: its HTML has more than {most_tags:,} tags")
    # The standard copies each unclosed <b> or <font> into every later paragraph. Under another name they are plain.
    source = _FORMATTING_TAG.sub(r"<\1x:", _SELF_CLOSED.sub(r"<\1\2></\1>", markup)).encode(errors="replace")
    if len(markup) > _HARMLESS_CHARACTERS and not _parses_within_limits(source):
        raise InputError("its HTML is nested too deeply, or too tangled, to be read")
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def _parses_within_limits(source: bytes) -> bool:
    """Tried in a child, since a parse cannot be interrupted, and no count of tags foretells every slow case."""
    import psutil

    with psutil.Popen(
        [sys.executable, "-P", "-c", _TRIAL],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        feeding = threading.Thread(target=child.communicate, args=[source], daemon=True)
        feeding.start()
        while feeding.is_alive():
            with suppress(psutil.NoSuchProcess):
                if (
                    sum(child.cpu_times()[:2]) > limits.PARSING_SECONDS
                    or child.memory_info().rss > limits.PARSING_BYTES
                ):
                    child.kill()
            feeding.join(0.02)
        return bool(child.returncode == 0)
