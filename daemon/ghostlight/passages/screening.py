"""Text that no verdict is calibrated for: other languages, and what is not prose."""

import re
import string

from ghostlight.passages.language import is_foreign
from ghostlight.readers.document import Reason

FUNCTION_WORDS = frozenset(
    """a about after all also an and any are as at be because been before but by can could did do does each for from
    had has have he her his how i if in into is it its just may me more my no not of on one or our out over she should
    so some such than that the their them then there these they this through to up us was we were what when where which
    while who will with without would you your""".split()  # noqa: SIM905
)
# Translating bytes is many times faster than a pattern, and every paragraph of a scan comes through here.
_PLAIN_BYTES = f"{string.ascii_letters} '\",.-".encode()
_LETTERS_OR_SPACE = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256)).lower()
_FUNCTION_WORD_BYTES = frozenset(map(str.encode, FUNCTION_WORDS))
_LOWER_CASE_START = re.compile(r" [a-z]")
_NOT_LETTER = re.compile(r"[^\w\s'\",.-]|[\d_]")
_CODE_SYMBOL = re.compile(r"[{}=|\\<>^]|\(\)|\);|::")

MOST_SYMBOLS = 0.22
MOST_CODE_SYMBOLS = 0.025
FEWEST_FUNCTION_WORDS = 0.12
FEWEST_DISTINCT_TRIGRAMS = 0.6
FEWEST_LOWER_CASE_WORDS = 0.45


def screen_paragraph(text: str) -> Reason | None:
    """What shows even in a short paragraph. It runs before joining, so that such text never dilutes prose."""
    unusual = text.encode().translate(None, _PLAIN_BYTES).decode()
    most_code_symbols = max(2, MOST_CODE_SYMBOLS * len(text))
    if len(unusual) > most_code_symbols and len(_CODE_SYMBOL.findall(text)) > most_code_symbols:
        return "not_prose"
    if is_foreign(text):
        return "language"
    if len(_NOT_LETTER.findall(unusual)) > max(12, MOST_SYMBOLS * len(text)):
        return "not_prose"
    return None


def screen_passage(text: str) -> Reason | None:
    """What shows only over a whole passage: lists of names, titles or links, and repetition."""
    words = text.encode().translate(_LETTERS_OR_SPACE).split()
    trigrams = set(zip(words, words[1:], words[2:], strict=False))
    if sum(map(_FUNCTION_WORD_BYTES.__contains__, words)) <= FEWEST_FUNCTION_WORDS * len(words):
        return "not_prose"
    if len(_LOWER_CASE_START.findall(text)) < FEWEST_LOWER_CASE_WORDS * text.count(" "):
        return "not_prose"
    if len(trigrams) < FEWEST_DISTINCT_TRIGRAMS * (len(words) - 2):
        return "not_prose"
    return None
