"""One message in the Internet format (RFC 5322 and MIME), as the blocks that its reader would see."""

import codecs
import email.policy
import re
from collections.abc import Iterator
from email.errors import InvalidBase64LengthDefect
from email.message import Message
from email.parser import BytesHeaderParser, BytesParser

import webencodings
from msgspec import Struct

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document
from ghostlight.readers.html import html_blocks
from ghostlight.readers.mail.flowed import unflow

# The standard library takes time quadratic in a header's length. Those that we read are far shorter.
_HEADER_CHARACTERS = 2_000
_HEADER_END = re.compile(rb"\n\r?\n")
_INLINE_PGP = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.MULTILINE)


class Headers(Struct, frozen=True):
    sender: str
    subject: str
    date: str
    message_id: str


class _Part(Message):
    depth = 0

    def attach(self, payload: "Message | str") -> None:
        if isinstance(payload, _Part):
            payload.depth = self.depth + 1
        if self.depth >= limits.MAX_MIME_DEPTH:
            raise InputError(f"its parts are nested more than {limits.MAX_MIME_DEPTH} levels deep")
        super().attach(payload)


class _RawHeaders(email.policy.Compat32):
    """The default policy parses every header that it touches: ten times slower, and it raises on some real mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:_HEADER_CHARACTERS].strip()


_POLICY = _RawHeaders(message_factory=_Part)


def mail_headers(source: bytes) -> Headers:
    """Never raises: a message that cannot be read still gets its row."""
    header = _HEADER_END.split(source.removeprefix(codecs.BOM_UTF8), maxsplit=1)[0][: limits.MEGABYTE]
    message = BytesHeaderParser(policy=_POLICY).parsebytes(header)
    return Headers(*(_decoded(message.get(name, "")) for name in ("from", "subject", "date", "message-id")))


def mail_document(source: bytes) -> Document:
    """The body without attachments. Raises InputError if it is encrypted, broken or past a limit."""
    if len(source) > limits.MAX_MAIL_BYTES:
        raise InputError(f"too large: a message may have {limits.MAX_MAIL_BYTES // limits.MEGABYTE} MB")
    try:
        message = BytesParser(policy=_POLICY).parsebytes(source.removeprefix(codecs.BOM_UTF8).lstrip())
        blocks = [Block(str(number), block.text, block.hint) for number, block in enumerate(_blocks(message))]
    except (TypeError, ValueError) as error:  # What the standard library raises on some damaged parameters.
        raise InputError("broken: a Content-Type header is malformed") from error
    if not message.keys():
        raise InputError("broken: it has no header")
    document = Document(blocks, "mail")
    limits.checked_length(document)
    return document


def _decoded(value: str) -> str:
    unfolded = " ".join(value.split())
    try:
        return str(email.policy.default.header_factory("subject", unfolded))
    except ValueError:  # An encoded word can name a codec that yields what is not text.
        return unfolded


def _blocks(part: Message) -> Iterator[Block]:
    content_type = part.get_content_type()
    if content_type == "multipart/encrypted":
        raise InputError("encrypted with OpenPGP")
    if content_type in ("application/pkcs7-mime", "application/x-pkcs7-mime"):
        is_signed = part.get_param("smime-type") == "signed-data"
        raise InputError("its text is inside an S/MIME signature" if is_signed else "encrypted with S/MIME")
    if part.is_multipart():
        yield from _child_blocks(content_type, [child for child in part.get_payload() if isinstance(child, Message)])
    elif part.get_content_maintype() == "multipart":
        raise InputError("broken: the boundary between its parts is missing")
    elif content_type == "text/html":
        yield from html_blocks(_text(part), "mail")
    elif content_type == "text/plain" and (text := _plain_text(part)).strip():
        yield Block("", text)


def _child_blocks(content_type: str, children: list[Message]) -> Iterator[Block]:
    if content_type == "message/rfc822":
        for child in children:
            yield from (Block("", block.text, "quote") for block in _blocks_if_readable(child))
    elif content_type == "multipart/alternative":
        yield from _best_alternative(children)
    elif content_type in ("multipart/related", "multipart/report"):
        for root in children[:1]:
            yield from _blocks(root)
    elif content_type.startswith("multipart/"):
        for child in children:
            is_file = child.get_content_disposition() == "attachment" or (child is not children[0] and _has_name(child))
            if not is_file or child.get_content_type() == "message/rfc822":
                yield from _blocks(child)


def _has_name(part: Message) -> bool:
    return "name" in (part.get("content-type", "") + part.get("content-disposition", "")).lower()


def _best_alternative(forms: list[Message]) -> list[Block]:
    """The last form that has text, which is the one that mail programs show."""
    for form in reversed(forms[1:]):
        if blocks := _blocks_if_readable(form):
            return blocks
    return [block for form in forms[:1] for block in _blocks(form)]


def _blocks_if_readable(part: Message) -> list[Block]:
    try:
        return list(_blocks(part))
    except InputError:
        return []


def _plain_text(part: Message) -> str:
    text = _text(part)
    if _INLINE_PGP.search(text):
        raise InputError("encrypted with OpenPGP")
    if str(part.get_param("format")).lower() == "flowed":
        return unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text


def _text(part: Message) -> str:
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes) or any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        raise InputError("broken: its base64 text is cut short or damaged")
    # Mail programs read charset labels as browsers do: "iso-8859-1" means windows-1252.
    charset = webencodings.lookup(part.get_content_charset("")) or webencodings.UTF8
    return webencodings.decode(content, charset)[0]
