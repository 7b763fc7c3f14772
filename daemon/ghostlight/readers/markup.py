"""From HTML source to a tree, without the time that the standard's parsing takes on deep or tangled markup."""

import re
from collections import Counter

import webencodings
from selectolax.lexbor import LexborHTMLParser

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Kind

_DECLARED_CHARSET = re.compile(rb"<meta\s[^<>]{0,200}charset\s{0,3}=[\s\"']{0,3}(?!utf-16)([\w-]{1,30})", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-z][a-z0-9:-]{0,30})")
_SELF_CLOSED_SHAPE = re.compile(r"<(?:path|circle|rect|line|poly\w{3,4}|ellipse|use|stop)\b[^<>]*/>")
_FORMATTING_TAG = re.compile(
    r"<(/?)(?=(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])", re.IGNORECASE
)
# These have no end tag, or the next of their kind implies it.
_UNNESTED_TAG = re.compile(
    "area|base|br|col|colgroup|d[dt]|embed|hr|img|input|li|link|meta|option|p|param|source|tbody|t[dhr]|track|wbr"
)


def decode_html(source: bytes) -> str:
    """As a browser does: by the byte-order mark, or else by <meta>."""
    declared = _DECLARED_CHARSET.search(source)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    return webencodings.decode(source, encoding or webencodings.UTF8)[0]


def parse_html(markup: str, kind: Kind) -> LexborHTMLParser:
    tags = markup.count("<")
    if kind == "mail" and tags > limits.MAX_MAIL_TAGS:
        raise InputError(f"too large: its HTML has more than {limits.MAX_MAIL_TAGS:,} tags")
    if tags > limits.MAX_HTML_DEPTH and _nests_too_deep(markup):
        raise InputError(f"its HTML is nested more than {limits.MAX_HTML_DEPTH:,} levels deep")
    # The standard copies each unclosed <b> or <font> into every later paragraph. Under another name they are plain.
    return LexborHTMLParser(_FORMATTING_TAG.sub(r"<\1x-", markup), scripting=kind == "page")


def _nests_too_deep(markup: str) -> bool:
    """An estimate from the unclosed tags."""
    unclosed: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(_SELF_CLOSED_SHAPE.sub("", markup.lower())):
        closes, name = tag.groups()
        if not _UNNESTED_TAG.fullmatch(name) and (unclosed[name] or not closes):
            step = -1 if closes else 1
            unclosed[name] += step
            depth += step
            if depth > limits.MAX_HTML_DEPTH:
                return True
    return False
