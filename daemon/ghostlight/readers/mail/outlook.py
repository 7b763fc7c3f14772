"""A message that Outlook saved as a .msg file."""

from collections.abc import Iterator
from email.utils import format_datetime
from functools import partial

from oxmsg import Message

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document
from ghostlight.readers.html import html_document
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.mail.attachments import with_attachments
from ghostlight.readers.mail.message import Headers
from ghostlight.readers.source import Entry, Source

# Property ids, from Microsoft's [MS-OXPROPS].
_MESSAGE_ID = 0x1035
_COMPRESSED_RTF = 0x1009


def read_msg(source: Source, options: ReadOptions) -> Iterator[Item | Entry]:
    content = source.read_whole(limits.MAX_MAIL_BYTES)
    # The file is made of whole sectors, and olefile takes a missing end for empty.
    if len(content) % 512:
        raise InputError("cut short: it ends in the middle of a sector")
    message = Message.load(content)
    date = format_datetime(message.sent_date) if message.sent_date else ""
    headers = Headers(message.sender or "", message.subject, date, message.properties.str_prop_value(_MESSAGE_ID) or "")
    html, text = message.html_body, (message.body or "").rstrip("\0")
    if message.message_class.startswith("IPM.Note.SMIME") and not (html or text):
        yield Item(source.name, headers=headers, problem="encrypted or signed with S/MIME")
    elif not (html or text) and message.properties.binary_prop_value(_COMPRESSED_RTF):
        yield Item(source.name, headers=headers, problem="its text is stored only as compressed RTF: save it as .eml")
    else:
        document = html_document(html, "mail") if html else Document([Block("0", text)] if text else [], "mail")
        files = [(file.file_name or "unnamed", partial(bytes, file.file_bytes or b"")) for file in message.attachments]
        yield from with_attachments(Item(source.name, document, headers), files, options)
