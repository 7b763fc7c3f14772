"""Removes what is added to a message rather than written for it: sign-offs, signatures, disclaimers and footers."""

import re
from collections.abc import Iterator, Sequence

from ghostlight.readers.mail.lines import Line

# No mail program wraps this late, so a longer line is a whole paragraph.
_WIDEST_WRAP = 120
_NAME_WORDS = 5
_SIGNATURE_LOWERCASE_WORDS = 4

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
    |consider\ the\ environment\ before\ printing|e-?mail\ originated\ (?:from\ )?outside
    |you(?:\ are|.re|\ have)?\ receiv(?:ed|ing)\ this\ (?:[\w-]+\ ){0,2}(?:because|as\ a)
    |unsubscribe\ (?:here|at\ any|from\ th|link)
    |(?:here|link|wish|like)\ to\ (?:unsubscribe|opt\ out)|no\ longer\ (?:wish|want)\ to\ receive
    |(?:this\ (?:e-?mail|message)|view\ (?:it|this))\ in\ (?:your|a)\ (?:web\ )?browser
    |reply\ to\ this\ email\ directly|all\ rights\ reserved|mailman/listinfo|BEGIN\ PGP\ SIGNED)""",
    re.IGNORECASE | re.VERBOSE,
)


def without_signature(section: Sequence[Line]) -> list[Line]:
    """The greeting, the body and any postscript of a stretch of unquoted text."""
    lines = [line for line in section if line.hint != "signature" and not _DEVICE.fullmatch(line.text)]
    end = _body_end(lines)
    body = [paragraph for paragraph in _paragraphs(lines[:end]) if not _BOILERPLATE.search(" ".join(_texts(paragraph)))]
    while len(body) > 1 and all(map(_is_signature_line, _texts(body[-1]))):
        body.pop()
    postscripts = [paragraph for paragraph in _paragraphs(lines[end:]) if _POSTSCRIPT.match(paragraph[0].text)]
    return [line for paragraph in body + postscripts for line in paragraph if not _RULE.fullmatch(line.text)]


def _texts(lines: Sequence[Line]) -> list[str]:
    return [line.text for line in lines]


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Footers often follow the text with a rule or a single line break, so those end a paragraph here too."""
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and (
            line.opens_paragraph
            or len(paragraph[-1].text) > _WIDEST_WRAP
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
    has_begun = False  # An opening "Thanks, Ann!" signs nothing off.
    for index, line in enumerate(lines):
        if _DELIMITER.fullmatch(line.text) or (has_begun and _signs_off(line, lines[index + 1 : index + 2])):
            return index
        has_begun = has_begun or not _is_name(line.text)
    return len(lines)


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
    if len(text) > _WIDEST_WRAP:
        return False
    lowercase_words = sum(word.strip(".,!?").isalpha() and word.islower() for word in text.split())
    looks_like_prose = _LIST_ITEM.match(text) or _SENTENCE_END.search(text)
    return lowercase_words <= (0 if looks_like_prose else _SIGNATURE_LOWERCASE_WORDS)
