"""One spelling for a paragraph, however it was typed, wrapped, marked up or disguised."""

import functools
import re
import unicodedata

from ghostlight.passages.spelling import is_word

LIST_MARK = r"(?:[-*+•◦▪‣]|\d{1,2}[.)])[^\S\n]"
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
"""Empty glyphs. Some fonts give them a width and some do not."""

_PUNCTUATION = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒−–", "-"),
    "―": "—",
    "—": "—",
}
_UNUSUAL = re.compile(r"[^\t\n\r -~]")
_BLANK = re.compile(f"[{BLANKS}]")
# A soft hyphen with its line break, and a terminal's colour code.
_UNSEEN_SEQUENCE = re.compile(r"\u00ad[ \t]*[\r\n]\s*|\x1b\[[\d;]{0,30}m")
# Composing takes time quadratic in a run of marks. Unicode's stream-safe format allows 30.
_LONG_RUN_OF_MARKS = re.compile(r"([^\w\x00-\x7f]{30})[^\w\x00-\x7f]+")
_QUOTE_MARKS = re.compile(r"^[^\S\n]*(?:>[^\S\n]*)+", re.MULTILINE)
_OPENING_MARKS = re.compile(rf"(?:#{{1,6}}\s|{LIST_MARK})*+")
_LINK_TARGET = re.compile(r"\]\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: \"[^\"]{0,200}\")?\)")
_CITATION = re.compile(r"\[\^?\d{1,3}\]")
_INLINE_MARKS = re.compile(r"[*`\[\]]|~~|\\(?=[^\w\s]|_)|(?<!\w)_+|(?<!_)_++(?!\w)")
_MARK_CHARACTER = re.compile(r"[*`\[\]~\\_]")
_BROKEN_WORD = re.compile(r"(?<![\w-])([A-Za-z]{2,30})-[ \t]*[\r\n]\s*([a-z]{2,30})\b(?!-\w)")
_HYPHEN_AT_LINE_END = re.compile(r"-[ \t]*[\r\n]")
_DASH = re.compile(r" ?(?:—|--+) ?")
_SPACE_AFTER_HYPHEN = re.compile(r"(?<=\w-) (?=\w)")
_WORD = re.compile(r"[^\W\d_]+")


def normalise(paragraph: str) -> str:
    """Most steps stand behind a cheaper test, since a scan sends every paragraph of a page through here."""
    text = (_plain_text(paragraph) if _UNUSUAL.search(paragraph) else paragraph).lstrip()
    if text.startswith(">"):
        text = _QUOTE_MARKS.sub("", text)
    text = text[_OPENING_MARKS.match(text).end() :]  # type: ignore[union-attr]
    if _MARK_CHARACTER.search(text):
        text = _INLINE_MARKS.sub("", _CITATION.sub("", _LINK_TARGET.sub("]", text)))
    if _HYPHEN_AT_LINE_END.search(text):
        text = _BROKEN_WORD.sub(_mended, text)
    text = " ".join(text.split())
    # Editors turn two hyphens into a dash, and wrap lines after a hyphen.
    if "—" in text or "--" in text:
        text = _DASH.sub("—", text)
    return _SPACE_AFTER_HYPHEN.sub("", text) if "- " in text else text


def _mended(broken: re.Match[str]) -> str:
    """The hyphen stays in "well-known", and goes from "oc-cur" and from names that no dictionary has."""
    start, rest = broken.groups()
    return start + rest if is_word(start + rest) or not is_word(rest) else f"{start}-{rest}"


def _plain_text(text: str) -> str:
    if _BLANK.search(text):
        readings = [_BLANK.sub(width, text) for width in (" ", "")]
        return max(map(_plain_text, readings), key=_legibility)
    text = _UNUSUAL.sub(lambda found: _plain_character(found[0]), _UNSEEN_SEQUENCE.sub("", text))
    if text.replace("—", "").isascii():
        return text
    return _replace_look_alikes(unicodedata.normalize("NFC", _LONG_RUN_OF_MARKS.sub(r"\1", text)))


def _legibility(text: str) -> int:
    return sum(len(word) - 1 for word in _WORD.findall(text) if is_word(word))


@functools.lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if character.isspace():
        return " "
    import regex

    if regex.match(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\p{Cs}]", character):
        return ""
    return unicodedata.normalize("NFKC", character)


def _replace_look_alikes(text: str) -> str:
    """Only on evidence of a disguise: real Greek or Russian, and names such as Yıldız, have to stay what they are."""
    words = [word for word in _WORD.findall(text) if not word.isascii()]
    letters = set("".join(words))
    foreign = {letter for letter in letters if not _is_latin(letter)}
    is_mixed = any(_is_disguised(word, foreign) for word in words)
    in_common_words = set("".join(word for word in words if word[0].islower()))
    suspect = (foreign if is_mixed else set()) | (in_common_words - foreign)
    return text.translate({ord(letter): _twin(letter) for letter in suspect if not letter.isascii()})


def _is_disguised(word: str, foreign: set[str]) -> bool:
    return any(map(str.isascii, word)) and any(letter in foreign and _twin(letter) != letter for letter in word)


@functools.lru_cache(maxsize=4096)
def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


@functools.lru_cache(maxsize=4096)
def _twin(letter: str) -> str:
    """The ASCII letter that Unicode's confusables table gives for it, or else the letter itself."""
    if unicodedata.decomposition(letter):  # An accent can be seen.
        return letter
    from confusable_homoglyphs.confusables import confusables_data

    twins = [twin["c"] for twin in confusables_data.get(letter, []) if twin["c"].isascii() and twin["c"].isalpha()]
    if not twins or len(twins[0]) > 1:
        return letter
    # Unicode files every upright stroke under "l".
    return "I" if twins[0] == "l" and letter.isupper() else str(twins[0])
