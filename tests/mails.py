"""Building messages and mailboxes, for the tests and benchmarks of the readers."""

import textwrap
from collections.abc import Iterable, Sequence
from email.message import EmailMessage
from html import escape
from typing import Any

from ghostlight.readers.document import Block
from ghostlight.readers.mail.own_words import own_words


def message(body: str, subject: str = "A subject", sender: str = "Sam <sam@example.org>", **form: Any) -> EmailMessage:
    """`form` goes to set_content: `subtype`, `cte`, `charset`, `params`."""
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "reader@example.org", subject
    mail.set_content(body, **form)
    return mail


def mbox(messages: Iterable[EmailMessage | bytes]) -> bytes:
    return b"".join(b"From sam@example.org Mon Jan  6 09:30:00 2025\n" + bytes(mail) + b"\n" for mail in messages)


def wrapped(text: str, width: int = 72, prefix: str = "", line_end: str = "\n") -> str:
    lines = (textwrap.wrap(line, width, break_on_hyphens=False, break_long_words=False) for line in text.splitlines())
    return "".join(prefix + (line_end + prefix).join(parts) + "\n" for parts in lines)


def as_html(text: str) -> str:
    return "".join("<p>" + escape(part).replace("\n", "<br>") + "</p>" for part in text.strip().split("\n\n"))


def forms(body: str) -> dict[str, bytes]:
    """One message in each of the ways that mail programs send it."""
    both = message(body)
    both.add_alternative(as_html(body), subtype="html")
    attached = message(body)
    attached.add_attachment("Words in an attached file, which nobody asked to have judged.", filename="notes.txt")
    lines = "".join(f"<div>{escape(line) or '<br>'}</div>" for line in body.splitlines())
    mails = {
        "8bit": message(body, cte="8bit"),
        "base64": message(body, cte="base64"),
        "quoted-printable": message(body, cte="quoted-printable"),
        "utf-16": message(body, charset="utf-16", cte="base64"),
        "windows-1252": message(body, charset="windows-1252", cte="quoted-printable"),
        "hard-wrapped": message(wrapped(body)),
        "flowed": message(wrapped(body, line_end=" \n"), params={"format": "flowed"}),
        "flowed-delsp": message(wrapped(body, line_end="  \n"), params={"format": "flowed", "delsp": "yes"}),
        "html": message(as_html(body), subtype="html"),
        "html-divs": message(lines, subtype="html"),
        "html-breaks": message(escape(body).replace("\n", "<br>\n"), subtype="html"),
        "alternative": both,
        "attachment": attached,
    }
    sources = {name: bytes(mail) for name, mail in mails.items()}
    return sources | {"crlf": sources["hard-wrapped"].replace(b"\n", b"\r\n")}


def own_text(blocks: Sequence[Block] | str) -> str:
    """The sender's words, with single spaces between them."""
    blocks = [Block("0", blocks)] if isinstance(blocks, str) else blocks
    texts = {block.id: block.text for block in blocks}
    return " ".join(" ".join(texts[part.block][part.start : part.end] for part in own_words(blocks).ranges).split())
