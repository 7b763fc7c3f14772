"""Removes what others wrote: quotes, the lines that introduce them, and forwarded or earlier messages."""

import re
from collections.abc import Iterator, Sequence

from ghostlight.passages.spelling import is_word
from ghostlight.readers.mail.lines import Line

# A longer line is prose. The bound also keeps every pattern here cheap.
_LONGEST_MARKER = 300
_HEADER_LINES = 12
_ATTRIBUTION_LINES = 3
_ATTRIBUTION_WORDS = 30
_OVERFLOW_WORDS = 4
_NAME_WORDS = 6

_BANNER = re.compile(
    r"""[-_=*\ ]{2,80}(?:
        (?:original|forwarded|reply|included)\ (?:message|e-?mail|appointment)\b.*?|original|forwarded\ by\ .*?
        |ursprüngliche\ nachricht|weitergeleitete\ nachricht|original-?nachricht|message\ (?:d.origine|transféré)
        |mensaje\ (?:original|reenviado)|mensagem\ (?:original|encaminhada)|messaggio\ (?:originale|inoltrato)
        |(?:oorspronkelijk|doorgestuurd)\ bericht|oprindelig\ (?:besked|meddelelse)|(?:исходное|пересылаемое)\ сообщение
        |原始邮件)[-_=*\ ]{0,80}
    |[-_=*\ ]{0,80}(?:begin|start\ of)\ forwarded\ (?:message|text)[-_=*:\ ]{0,80}
    |(?:original|forwarded)\ message:?|\W{0,80}(?:\w+\ ){0,3}reply\ above\ this\ line\W{0,80}""",
    re.IGNORECASE | re.VERBOSE,
)
_FRAMED = re.compile(r"-{3,80} ?([^\W\d]+(?: [^\W\d]+){1,2}) ?-{3,80}")
# GroupWise's attribution looks like a quote, and what follows it does not.
_ARROWED = re.compile(r">>> [^@]{0,150}@.{0,150}\d:\d\d.{0,20} >>>")
_FIELD = re.compile(
    r"\*{0,2}(?P<label>[^\W\d_][^\s\d:：*]{0,19}(?: [^\s\d:：*]{1,12}){0,2}) ?[:：](?!//)\*{0,2} ?(?P<value>.*)"
)
# Only for a header with neither an address nor a time, which its shape cannot tell from a memo's.
_SENDER_LABELS = frozenset("from von de da van fra från od от lähettäjä 发件人 差出人".split())  # noqa: SIM905
_SENT_LABEL = re.compile(
    r"sent|gesendet|envoyé|enviad[oa](?: e[lm])?|inviato|verzonden|sendt|skickat|отправлено|发送时间"
)
_REPLY_SUBJECT = re.compile(r"(?:re|fwd?|aw|wg|sv|tr|rv) ?:", re.IGNORECASE)
_WROTE = re.compile(
    r"(?:\b(?:wrote|writes(?=:|$)|said(?=:)|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał"
    r"|пишет|писал)|写道)(?:.{0,150}[:：]| ?-{2,}|\.{0,3})$",
    re.IGNORECASE,
)
_NAME_WROTE = re.compile(r"(?:[A-Z][\w.'-]{1,20},? ){2,4}(?:wrote|writes):")
_ADDRESS = re.compile(r"\w@\w")
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?(?:mailto:)?[^\s@]{1,64}@")
_TIME = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?![\d.]\d)")
# The Thai calendar is in the 2500s.
_YEAR = re.compile(r"(?<!\d)(?:19|20|25)\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_DATED_OPENING = re.compile(r"[- ]{0,20}(?:On|At|Le|Am|El|Em|Il|Op|Den|In data|In a message dated) .{0,30}\d")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d")
_DAY = re.compile(r"(?<![\d:.])\d\d?(?:st|nd|rd|th)?(?![\d:a-z])|\d[/.]\d\d?[/.]\d\d")
_LOWER_CASE_WORD = re.compile(r"(?<![^\s,(])[^\W\dA-Z_]{3,}(?![^\s,:：(])")
# Mail programs' templates have none of these, and people's sentences do.
_PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Yy]ou(?! wrote)|[Hh]ere|[Pp]lease|what|this|that|about|following|below)\b")
_OF_A_SENTENCE = re.compile(r"\b(?:the|is|are|was|for|with|and|will|by|to)\b")


def unquoted_sections(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The stretches of text between quotes, down to where an earlier message begins that no quote marks delimit."""
    section: list[Line] = []
    for line in lines:
        if _ARROWED.fullmatch(line.text) if line.quoted else _opens_earlier_message(lines, line):
            break
        if line.quoted:
            yield section
            section = []
            continue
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
    if (framed := _FRAMED.fullmatch(line.text)) and not any(map(is_word, framed[1].split())):
        return True
    fields = _fields(lines, line.number)
    return len(fields) > 1 and _is_header(fields, lines[max(line.number - 1, 0)].text)


def _fields(lines: Sequence[Line], first: int) -> list[tuple[str, str]]:
    """The labels and values of the labelled lines that begin here. A value can run on over a line or two."""
    fields: list[tuple[str, str]] = []
    running_on = 0
    for line in lines[first : first + _HEADER_LINES]:
        if field := _FIELD.fullmatch(line.text[:_LONGEST_MARKER]):
            fields.append((field["label"].lower(), field["value"]))
            running_on = 0
        elif fields and (_ADDRESS.search(line.text) or not (fields[-1][1] and (line.opens_paragraph or running_on))):
            label, value = fields.pop()
            fields.append((label, f"{value} {line.text[:_LONGEST_MARKER]}".lstrip()))
            running_on += 1
        else:
            break
    return fields


def _is_header(fields: Sequence[tuple[str, str]], above: str) -> bool:
    """In any language an earlier message opens with its sender, and soon gives a date. A memo has less of this."""
    labels, values = zip(*fields, strict=True)
    if {"to", "cc", "subject"} <= set(labels) and labels[0] == "to":  # Lotus Notes gives the sender no label.
        return "from" not in labels
    if labels[0] in _SENDER_LABELS and (_ADDRESS.search(values[0]) or any(map(_SENT_LABEL.fullmatch, labels))):
        return True
    dates = [value for value in values if _YEAR.search(value)]
    # The sender's last line can have a colon too.
    is_sentence = not _ADDRESS.search(values[0]) and (values[0][:1].islower() or values[0].count(" ") > _NAME_WORDS)
    if len(fields) < 3 or not dates or is_sentence:
        return False
    is_timed = any(map(_TIME.search, dates))
    is_english = 3 * sum(all(map(is_word, label.split())) for label in labels) >= 2 * len(labels)
    if is_english and "from" not in labels:  # An event's or an order's details.
        return False
    if any(map(_ADDRESS.search, values)):
        return is_timed or not is_english
    is_reply = any(map(_REPLY_SUBJECT.match, values)) or above.startswith("_____")
    return is_timed and len(fields) > 3 and (is_reply or not is_english or "subject" in labels)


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
        if text.count(" ") >= _ATTRIBUTION_WORDS:
            break
        introduces_quote = before_quote and (_ADDRESS.search(text) or (_WROTE.search(text) and line.words < 12))
        if introduces_quote or _is_attribution(text, before_quote):
            if _YEAR.search(text) or _DATED_OPENING.match(text):
                return length
            shortest = shortest or length
        if line.opens_paragraph:
            break
    return shortest


def _is_attribution(text: str, before_quote: bool) -> bool:
    """Without quote marks below, all the rest is given up, so "In 1859 Darwin wrote:" must not be enough."""
    wrote, address, time = (pattern.search(text) for pattern in (_WROTE, _ADDRESS, _TIME))
    is_dated = _DATED_OPENING.match(text) or _YEAR.search(text)
    if wrote and (time or is_dated) and before_quote:
        return True
    if _PERSONAL.search(text):
        return False
    is_stamped = is_dated and (time or _DAY.search(text))
    sender = _BRACKETED_ADDRESS.search(text)
    ends_in_verb = wrote and " " not in wrote[0]
    if (wrote and address) or (is_stamped and (ends_in_verb or (time and sender))) or _NAME_WROTE.fullmatch(text):
        return True
    if _OF_A_SENTENCE.search(text):
        return False
    if (sender and text.endswith((">:", "):"))) or (text[0].isupper() and _TIMESTAMP.search(text)):
        return True
    # With no known verb, a date and a sender are enough, or a timed date and a verb in some other language.
    verbs = _LOWER_CASE_WORD.findall(text)
    is_foreign = time and not all(map(is_word, verbs))
    has_verb = _DATED_OPENING.match(text) and verbs and text.endswith(f" {verbs[-1]}:") and verbs[-1].endswith("ed")
    return bool(is_stamped and (wrote or address or is_foreign or has_verb))
