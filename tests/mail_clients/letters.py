"""The messages that the mail clients are sent."""

from email.utils import formatdate, make_msgid

from tests.mails import as_html, message, wrapped
from tests.samples import GENERATED, GENERATED_MAILS, HUMAN_MAIL

GENERATED_MAIL, OTHER_GENERATED_MAIL = GENERATED_MAILS
ATTRIBUTION = "On Mon, 4 Jan 2027 at 10:02, Sam <sam@example.org> wrote:"


PLAIN_REPLY = f"{wrapped(HUMAN_MAIL)}\n{ATTRIBUTION}\n{wrapped(OTHER_GENERATED_MAIL, prefix='> ')}"
HTML_REPLY = f"""{as_html(HUMAN_MAIL)}<div class="gmail_signature">{as_html(GENERATED[-1])}</div>
{as_html(ATTRIBUTION)}<blockquote>{as_html(OTHER_GENERATED_MAIL)}</blockquote>"""
"""A human's words above a generated signature and a generated quote."""


def letter(subject, body, sender="Sam <sam@example.org>", **form):
    mail = message(body, subject, sender, **form)
    mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.org")
    return mail


def are_marks_of(marks, text):
    """Whether the marks lie on this text's words, and on at least half of them."""
    words = " ".join(text.split())
    return all(mark and mark in words for mark in marks) and len(" ".join(marks)) >= len(words) / 2
