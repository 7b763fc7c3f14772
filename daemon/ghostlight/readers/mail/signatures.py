"""Removes what is added to a message rather than written for it: sign-offs, signatures, disclaimers and footers."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ghostlight.passages.paragraphs import WIDEST_WRAP
from ghostlight.readers.mail.lines import Line

_NAME_WORDS = 5
_SIGNATURE_LOWERCASE_WORDS = 4
# How much prose a signature may hold: a motto after any body, a few sentences after a longer one, and a
# paragraph where the standard delimiter stands right above a name.
_MOTTO_WORDS = 12
_SIGNATURE_WORDS = 40
_DELIMITED_WORDS = 150
_WORDS_A_STOCK_PHRASE = 30

_SIGN_OFF = re.compile(
    r"""
    (?:(?:with|my|very|most|all|the|our|many|and|&|best|kind(?:est)?|warm(?:est)?|sincere|heartfelt|deepest),?\ ){0,5}
    (?:regards?|rgds|wishes|best|cheers|sincerely|respectfully|faithfully|cordially|warmly|gratefully|greetings|love
      |gratitude|appreciation|yours(?:,?\ (?:very|most|and|truly|sincerely|faithfully|respectfully)){0,4}
      |thanks?(?:\ you)?(?:\ (?:again|so\ much|very\ much|a\ lot|in\ advance|(?:and|&)(?:\ \w+)?\ regards))?
      |thx|tia|hth|br|take\ care|talk\ soon|see\ you(?:\ soon)?)(?:\ yours)?
    (?:[-,.!\ ]{1,5}(?P<name>.{0,40}))?""",
    re.IGNORECASE | re.VERBOSE,
)
_DELIMITER = re.compile(r"(?:- )?--|__|-----BEGIN PGP SIGNATURE-----")
_RULE = re.compile(r"[-_=*~#+. ]{3,}")
_DEVICE = re.compile(r"(?:Sent (?:from|with|via|using) |Get Outlook for )[^,]{1,60}")
_POSTSCRIPT = re.compile(r"P\.? ?P?\.?S\b", re.IGNORECASE)
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
_SENTENCE_END = re.compile(r"[.!?…][\"')’”]?$")
_BOILERPLATE = re.compile(
    r"""^_{45,}\ |(?:^|[-_.!|:]\ )to\ (?:unsubscribe|opt\ out|stop\ receiving|be\ removed)
    |\b(?:intended\ (?:recipient|addressee)|intended\ (?:only|solely|exclusively)\ for\ the\ (?:\w+\ ){0,2}
        (?:use|person|individual|addressee|recipient)
    |received\ this\ (?:[\w-]+\ ){1,2}(?:in\ error|by\ mistake)
    |this\ (?:e-?mail|message|communication|transmission)\b[^.]{0,120}\b(?:is|are|be|contains?)\ (?:\w+\ ){0,3}
        (?:confidential|privileged)
    |confidentiality\ (?:notice|note|statement)|(?:views|opinions)\ (?:expressed|presented)\ (?:here|in\ this)
    |(?:scanned|checked|swept)\ for\ (?:\w+\ ){0,4}viruses|no\ liability\ for\ any
    |consider\ the\ environment\ before\ printing
    |you(?:\ are|.re|\ have)?\ receiv(?:ed|ing)\ this\ (?:[\w-]+\ ){0,2}(?:because|as\ a)
    |unsubscribe\ (?:here|at\ any|from\ th|link)
    |(?:here|link|wish|like)\ to\ (?:unsubscribe|opt\ out)|no\ longer\ (?:wish|want)\ to\ receive
    |reply\ to\ this\ email\ directly|all\ rights\ reserved|mailman/listinfo)""",
    re.IGNORECASE | re.VERBOSE,
)
_LEGALESE = re.compile(
    r"\b(?:privileged|prohibited|unlawful|unauthori[sz]ed|dis(?:clos|semin)|notify|liability|hereby|subscri|virus|delete)",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"e-?mail originated (?:from )?outside|view .{0,20}in (?:your|a) (?:web )?browser|BEGIN PGP SIGNED", re.IGNORECASE
)


def without_signature(section: Sequence[Line]) -> list[Line]:
    """The greeting, the body and any postscript of a stretch of unquoted text."""
    lines = [line for line in section if line.hint != "signature" and not _DEVICE.fullmatch(line.text)]
    lines = [line for paragraph in _paragraphs(lines) if not _is_banner(paragraph) for line in paragraph]
    end = _body_end(lines)
    body = list(_paragraphs(lines[:end]))
    # What stands above a sign-off was written for the message, whatever it resembles.
    is_signed = end < len(lines) and not _DELIMITER.fullmatch(lines[end].text)
    while body and not is_signed and (_is_notice(body[-1]) or (len(body) > 1 and _is_contact(body[-1]))):
        body.pop()
    postscripts = [paragraph for paragraph in _paragraphs(lines[end:]) if _POSTSCRIPT.match(paragraph[0].text)]
    return [line for paragraph in body + postscripts for line in paragraph if not _RULE.fullmatch(line.text)]


def _is_banner(paragraph: Sequence[Line]) -> bool:
    text = " ".join(_texts(paragraph))
    return text.count(" ") < _SIGNATURE_WORDS and _BANNER.search(text) is not None


def _is_notice(paragraph: Sequence[Line]) -> bool:
    """A disclaimer or a footer is dense with stock phrases. One of them in a paragraph of prose is not enough."""
    text = " ".join(_texts(paragraph))
    words = text.count(" ") + 1
    phrases = len(_BOILERPLATE.findall(text)) if words < 20 * _WORDS_A_STOCK_PHRASE else 0
    return phrases > 0 and (phrases + len(_LEGALESE.findall(text))) * _WORDS_A_STOCK_PHRASE >= words


def _is_contact(paragraph: Sequence[Line]) -> bool:
    return all(map(_is_signature_line, _texts(paragraph)))


def _texts(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines]


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Footers often follow the text with a rule or a single line break, so those end a paragraph here too."""
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and (
            line.opens_paragraph
            or len(paragraph[-1].text) > WIDEST_WRAP
            or _DELIMITER.fullmatch(paragraph[-1].text)
            or _DELIMITER.fullmatch(line.text)
            or _RULE.fullmatch(line.text)
        ):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _body_end(lines: Sequence[Line]) -> int:
    """The first sign-off or delimiter that little prose follows."""
    ends = [index for index, line in enumerate(lines) if _may_end_body(line, lines[index + 1 : index + 2])]
    prose = [0, *accumulate(_prose_words(lines))] if ends else []
    first_words = next((index for index, line in enumerate(lines) if not _is_name(line.text)), len(lines))
    for index in ends:
        above, below = prose[index], prose[-1] - prose[index + 1]
        is_delimiter = _DELIMITER.fullmatch(lines[index].text)
        is_above_name = any(not line.opens_paragraph and _is_name(line.text) for line in lines[index + 1 : index + 2])
        most = _DELIMITED_WORDS if is_delimiter and is_above_name else max(_MOTTO_WORDS, min(_SIGNATURE_WORDS, above))
        # An opening "Thanks, Ann!" signs nothing off.
        if below <= most and (is_delimiter or index > first_words):
            return index
    return len(lines)


def _prose_words(lines: Sequence[Line]) -> Iterator[int]:
    """For each line. A postscript is kept in any case, so it has no say."""
    for paragraph in _paragraphs(lines):
        is_prose = not (_POSTSCRIPT.match(paragraph[0].text) or _is_contact(paragraph) or _is_notice(paragraph))
        yield from (line.words * (is_prose and not _is_name(line.text)) for line in paragraph)


def _may_end_body(line: Line, following: Sequence[Line]) -> bool:
    return bool(_DELIMITER.fullmatch(line.text)) or _signs_off(line, following)


def _signs_off(line: Line, following: Sequence[Line]) -> bool:
    """Whether it is a closing phrase with a name, or nothing, after it."""
    match = _SIGN_OFF.fullmatch(line.text)
    if not match or not (line.opens_paragraph or line.text[0].isupper()):
        return False
    if name := match["name"]:
        return _is_name(name) and name[0].isupper() and name[-1] not in ",!:"
    return all(_is_name(text) or _is_signature_line(text) for text in _texts(following))


def _is_name(text: str) -> bool:
    """True of a greeting too."""
    words = text.split(maxsplit=_NAME_WORDS)
    return len(words) <= _NAME_WORDS and sum(word[0].islower() for word in words) <= 1


def _is_signature_line(text: str) -> bool:
    """A name, a title, an address or a link."""
    if len(text) > WIDEST_WRAP:
        return False
    lowercase_words = sum(word.strip(".,!?").isalpha() and word.islower() for word in text.split())
    looks_like_prose = _LIST_ITEM.match(text) or _SENTENCE_END.search(text)
    return lowercase_words <= (0 if looks_like_prose else _SIGNATURE_LOWERCASE_WORDS)
