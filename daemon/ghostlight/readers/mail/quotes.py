"""Removes what others wrote: quotes, the lines that introduce them, and forwarded or earlier messages."""

import re
from collections.abc import Iterator, Sequence

from ghostlight.readers.mail.lines import Line

# A longer line is prose. The bound also keeps every pattern here cheap.
_LONGEST_MARKER = 300
_HEADER_LINES = 10
_ATTRIBUTION_LINES = 3
_OVERFLOW_WORDS = 4

_BANNER = re.compile(
    r"""[-_=*\ ]{2,80}(?:
        (?:original|forwarded|reply|included)\ (?:message|e-?mail|appointment)\b.*?|original|forwarded\ by\ .*?
        |ursprüngliche\ nachricht|weitergeleitete\ nachricht|original-?nachricht|message\ (?:d.origine|transféré)
        |mensaje\ (?:original|reenviado)|mensagem\ (?:original|encaminhada)|messaggio\ (?:originale|inoltrato)
        |(?:oorspronkelijk|doorgestuurd)\ bericht|oprindelig\ (?:besked|meddelelse)|(?:исходное|пересылаемое)\ сообщение
        |原始邮件)[-_=*\ ]{0,80}
    |[-_=*\ ]{0,80}(?:begin|start\ of)\ forwarded\ (?:message|text)[-_=*:\ ]{0,80}
    |(?:original|forwarded)\ message:?""",
    re.IGNORECASE | re.VERBOSE,
)
_FIELD = re.compile(
    r"""\*{0,2}(?:(?P<sender>from|von|de|da|van|fra|från|od|от|lähettäjä|发件人|差出人)
    |(?P<recipient>to|an|à|a|para|aan|til|till|do|кому|收件人|宛先)
    |(?P<subject>subject|betreff|objet|asunto|assunto|oggetto|onderwerp|emne|ämne|temat|тема|主题|件名)
    |(?P<copy>cc|reply-to)
    |(?P<date>sent|date|gesendet|datum|envoyé|enviad[oa](?:\ e[lm])?|fecha|inviato|data|verzonden|sendt|dato|skickat
        |отправлено|дата|发送时间))\ ?[:：]""",
    re.IGNORECASE | re.VERBOSE,
)
_WROTE = re.compile(
    r"(?:\b(?:wrote|writes(?=:|$)|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|пишет|писал)|写道)"
    r"(?:.{0,150}[:：]| ?-{2,}|\.{0,3})$",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\w@\w")
_TIME = re.compile(r"\d[:.]\d\d\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\d/\d\d?/\d\d")
_DATED_OPENING = re.compile(r"[- ]{0,20}(?:On|At|Le|Am|El|Em|Il|Op|Den|In data|In a message dated) .{0,30}\d")


def unquoted_sections(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The stretches of text between quotes, down to where an earlier message begins that no quote marks delimit."""
    section: list[Line] = []
    for line in lines:
        if line.quoted:
            yield section
            section = []
            continue
        if _opens_earlier_message(lines, line):
            break
        if _is_overflow(lines, line):
            continue
        section.append(line)
        following = lines[line.number + 1 : line.number + 2]
        before_quote = any(line.quoted for line in following)
        if length := _attribution_length(section, before_quote):
            del section[-length:]
            if not before_quote:
                break
    yield section


def _opens_earlier_message(lines: Sequence[Line], line: Line) -> bool:
    if len(line.text) <= _LONGEST_MARKER and _BANNER.fullmatch(line.text):
        return True
    if not _FIELD.match(line.text):
        return False
    header = lines[line.number : line.number + _HEADER_LINES]
    fields = {field.lastgroup: line.text for line in header if (field := _FIELD.match(line.text))}
    if "sender" in fields:
        return len(fields) >= (2 if _ADDRESS.search(fields["sender"]) else 3)
    return fields.keys() >= {"recipient", "copy", "subject"}  # Lotus Notes gives the sender no label.


def _is_overflow(lines: Sequence[Line], line: Line) -> bool:
    """Whether it is the end of a quoted line, which a mail program wrapped without repeating the quote mark."""
    if line.opens_paragraph or line.words > _OVERFLOW_WORDS or line.number + 1 == len(lines):
        return False
    after = lines[line.number + 1]
    return lines[line.number - 1].quoted and after.quoted and not after.opens_paragraph and line.text[0].islower()


def _attribution_length(section: Sequence[Line], before_quote: bool) -> int:
    """How many of the section's last lines say "On Monday, Ann wrote:". 0 if they do not."""
    last = section[-1].text
    if len(last) > _LONGEST_MARKER or not (last.endswith((":", "：")) or _WROTE.search(last)):
        return 0
    text, shortest = "", 0
    for length, line in enumerate(reversed(section[-_ATTRIBUTION_LINES:]), 1):
        text = f"{line.text[:_LONGEST_MARKER]} {text}".rstrip()
        wrote, address, time, year = (pattern.search(text) for pattern in (_WROTE, _ADDRESS, _TIME, _YEAR))
        # Without quote marks below, all the rest is given up, so "In 1859 Darwin wrote:" must not be enough.
        stamped = (wrote and (address or time or _DATED_OPENING.match(text))) or (address and time and year)
        if stamped or (before_quote and (address or (wrote and line.words < 12))):
            if year or _DATED_OPENING.match(text):
                return length
            shortest = shortest or length
        if line.opens_paragraph:
            break
    return shortest
