"""One spelling for a paragraph, however it was typed, wrapped, marked up or disguised."""

import functools
import re
import unicodedata

LIST_MARK = r"(?:[-*+•◦▪‣]|\d{1,2}[.)])[^\S\n]"

_PUNCTUATION = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒−–", "-"),
    "―": "—",
}
_UNUSUAL = re.compile(r"[^\t\n\r -~]")
_QUOTE_MARKS = re.compile(r"^[^\S\n]*(?:>[^\S\n]*)+", re.MULTILINE)
_OPENING_MARKS = re.compile(rf"^(?:#{{1,6}}\s|{LIST_MARK})+")
_LINK_TARGET = re.compile(r"\]\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: \"[^\"]{0,200}\")?\)")
_CITATION = re.compile(r"\[\^?\d{1,3}\]")
_INLINE_MARKS = re.compile(r"[*`\[\]]|~~|\\(?=[^\w\s]|_)|(?<!\w)_+|(?<!_)_++(?!\w)")
_DASH = re.compile(r" ?(?:—|--+) ?")
_SPACE_AFTER_HYPHEN = re.compile(r"(?<=\w-) (?=\w)")
_WORD = re.compile(r"[^\W\d_]+")


def normalise(paragraph: str) -> str:
    text = paragraph
    if _UNUSUAL.search(text):
        text = _UNUSUAL.sub(lambda found: _plain_character(found[0]), text)
        text = _replace_look_alikes(unicodedata.normalize("NFC", text))
    text = text.lstrip()
    if text.startswith(">"):
        text = _QUOTE_MARKS.sub("", text)
    text = _OPENING_MARKS.sub("", text)
    text = _INLINE_MARKS.sub("", _CITATION.sub("", _LINK_TARGET.sub("]", text)))
    text = " ".join(text.split())
    # Editors turn two hyphens into a dash, and wrap lines after a hyphen.
    return _SPACE_AFTER_HYPHEN.sub("", _DASH.sub("—", text))


@functools.lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cf", "Cc", "Cs") or "\ufe00" <= character <= "\ufe0f":
        return ""
    return unicodedata.normalize("NFKC", character)


def _replace_look_alikes(text: str) -> str:
    """Only in text where foreign letters stand inside Latin words: real Greek or Russian has to stay what it is."""
    foreign = [word for word in _WORD.findall(text) if not word.isascii() and any(map(_is_foreign, word))]
    if not any(letter.isascii() for word in foreign for letter in word):
        return text
    return text.translate({ord(letter): _latin_twin(letter) for letter in set("".join(foreign)) if _is_foreign(letter)})


@functools.lru_cache(maxsize=4096)
def _is_foreign(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith(("CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE"))


@functools.lru_cache(maxsize=4096)
def _latin_twin(letter: str) -> str:
    from confusable_homoglyphs.confusables import confusables_data

    twins = [twin["c"] for twin in confusables_data.get(letter, []) if twin["c"].isascii() and twin["c"].isalpha()]
    if not twins:
        return letter
    # Unicode files every upright stroke under "l".
    return "I" if twins[0] == "l" and letter.isupper() else str(twins[0])
