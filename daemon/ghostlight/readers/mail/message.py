"""One message in the Internet format (RFC 5322 and MIME), as the blocks that its reader would see."""

import codecs
import email.policy
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from email.errors import InvalidBase64LengthDefect
from email.message import Message
from email.parser import BytesFeedParser, BytesHeaderParser

import webencodings
from msgspec import Struct
from msgspec.structs import replace

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document, Omission
from ghostlight.readers.html import html_document
from ghostlight.readers.mail.flowed import unflow

# The standard library takes time quadratic in a header's length. Those that we read are far shorter.
_HEADER_CHARACTERS = 2_000
_HEADER_END = re.compile(rb"\n\r?\n")
_INLINE_PGP = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.MULTILINE)
_ONE_ROOT = ("multipart/related", "multipart/report")


class Headers(Struct, frozen=True):
    sender: str
    subject: str
    date: str
    message_id: str


class _Part(Message):
    depth = 0
    parts = 0
    """In the whole message, counted on its root."""
    root: "_Part | None" = None

    def attach(self, payload: "Message | str") -> None:
        root = self if self.root is None else self.root
        root.parts += 1
        if isinstance(payload, _Part):
            payload.depth, payload.root = self.depth + 1, root
        if root.parts > limits.MAX_MAIL_PARTS:
            raise InputError(f"too large: it has more than {limits.MAX_MAIL_PARTS:,} parts")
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
    header = _HEADER_END.split(source[: limits.MEGABYTE].removeprefix(codecs.BOM_UTF8), maxsplit=1)[0]
    message = BytesHeaderParser(policy=_POLICY).parsebytes(header)
    return Headers(*(_decoded(message.get(name, "")) for name in ("from", "subject", "date", "message-id")))


def mail_document(source: bytes) -> Document:
    return message_document(parse_message(source))


def parse_message(source: bytes) -> Message:
    """Raises InputError if it is broken or past a limit."""
    if len(source) > limits.MAX_MAIL_BYTES:
        raise InputError(f"too large: a message may have {limits.MAX_MAIL_BYTES // limits.MEGABYTE} MB")
    if max(source.count(b"\n"), source.count(b"\r")) > limits.MAX_MAIL_LINES:
        raise InputError(f"too large: a message may have {limits.MAX_MAIL_LINES:,} lines")
    source = source.removeprefix(codecs.BOM_UTF8).lstrip()
    # Fed whole, the parser would hold several copies of the message.
    parser = BytesFeedParser(policy=_POLICY)
    with _naming_damage():
        for start in range(0, len(source), limits.MEGABYTE):
            parser.feed(source[start : start + limits.MEGABYTE])
        message = parser.close()
    if not message.keys():
        raise InputError("broken: it has no header")
    return message


def message_document(message: Message) -> Document:
    """The body without attachments. Raises InputError if it is encrypted, broken or past a limit."""
    blocks: list[Block] = []
    left_out: Counter[Omission] = Counter()
    with _naming_damage():
        for part in _documents(message, deadline=time.thread_time() + 2 * limits.PARSING_SECONDS):
            blocks += (replace(block, id=str(number)) for number, block in enumerate(part.blocks, len(blocks)))
            left_out.update(part.left_out)
    document = Document(blocks, "mail", dict(left_out))
    limits.checked_length(document)
    return document


def attached_files(message: Message) -> Iterator[Message]:
    """The parts that the body leaves out as files, but for the pictures that belong to its HTML."""
    content_type = message.get_content_type()
    if content_type not in _ONE_ROOT:
        children = _children(message)
        for child in children:
            is_file = content_type != "multipart/alternative" and _is_file(child, children)
            yield from [child] if is_file and not child.is_multipart() else attached_files(child)


def part_text(part: Message) -> str:
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes) or any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        raise InputError("broken: its base64 text is cut short or damaged")
    # Mail programs read charset labels as browsers do: "iso-8859-1" means windows-1252.
    charset = webencodings.lookup(part.get_content_charset("")) or webencodings.UTF8
    return webencodings.decode(content, charset)[0]


def root_part(related: Message) -> Message | None:
    """The part that the others serve: the one that `start` names (RFC 2387), or else the first."""
    children, start = _children(related), str(related.get_param("start", "")).strip("<> ")
    named = (child for child in children if start and child.get("content-id", "").strip("<> ") == start)
    return next(named, children[0] if children else None)


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:  # What the standard library raises on some damaged parameters.
        raise InputError("broken: a Content-Type header is malformed") from error


def _decoded(value: str) -> str:
    unfolded = " ".join(value.split())
    try:
        return str(email.policy.default.header_factory("subject", unfolded))
    except ValueError:  # An encoded word can name a codec that yields what is not text.
        return unfolded


def _documents(part: Message, deadline: float) -> Iterator[Document]:
    """One for each part of the body. Each keeps to its own limits, and the deadline bounds their sum."""
    content_type = part.get_content_type()
    if time.thread_time() > deadline:
        raise InputError("too large: its parts take too long to read")
    if content_type == "multipart/encrypted":
        raise InputError("encrypted with OpenPGP")
    if content_type in ("application/pkcs7-mime", "application/x-pkcs7-mime"):
        is_signed = part.get_param("smime-type") == "signed-data"
        raise InputError("its text is inside an S/MIME signature" if is_signed else "encrypted with S/MIME")
    if part.is_multipart():
        yield from _child_documents(part, deadline)
    elif part.get_content_maintype() == "multipart":
        raise InputError("broken: the boundary between its parts is missing")
    elif content_type == "text/html":
        yield html_document(part_text(part), "mail")
    elif content_type == "text/plain" and (text := _plain_text(part)).strip():
        yield Document([Block("", text)])


def _child_documents(part: Message, deadline: float) -> Iterator[Document]:
    content_type, children = part.get_content_type(), _children(part)
    if content_type == "message/rfc822":
        yield from (_as_attached(document) for child in children for document in _if_readable(child, deadline))
    elif content_type == "multipart/alternative":
        yield from _best_alternative(children, deadline)
    elif content_type in _ONE_ROOT:
        if (root := root_part(part)) is not None:
            yield from _documents(root, deadline)
    elif content_type.startswith("multipart/"):
        follows_text = False
        for child in children:
            is_file = _is_file(child, children)
            body = [] if is_file and child.get_content_type() != "message/rfc822" else list(_documents(child, deadline))
            # A picture parts one writer's text. Text right after text is a file, or a mailing list's footer.
            yield from map(_as_attached, body) if follows_text else body
            follows_text = any(document.blocks for document in body)


def _as_attached(document: Document) -> Document:
    return replace(document, blocks=[replace(block, hint="quote", voice="attached") for block in document.blocks])


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)] if part.is_multipart() else []


def _is_file(part: Message, siblings: list[Message]) -> bool:
    has_name = "name" in (part.get("content-type", "") + part.get("content-disposition", "")).lower()
    return part.get_content_disposition() == "attachment" or (has_name and part is not siblings[0])


def _best_alternative(forms: list[Message], deadline: float) -> list[Document]:
    """The last form that has text, which is the one that mail programs show."""
    for form in reversed(forms[1:]):
        documents = _if_readable(form, deadline)
        if any(document.blocks for document in documents):
            return documents
    return [document for form in forms[:1] for document in _documents(form, deadline)]


def _if_readable(part: Message, deadline: float) -> list[Document]:
    try:
        return list(_documents(part, deadline))
    except InputError:
        return []


def _plain_text(part: Message) -> str:
    text = part_text(part)
    if _INLINE_PGP.search(text):
        raise InputError("encrypted with OpenPGP")
    if str(part.get_param("format")).lower() == "flowed":
        return unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text
