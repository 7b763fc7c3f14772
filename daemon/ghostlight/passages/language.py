"""Whether a text is in a language other than English. In doubt, it is not."""

import threading

import gcld3

# The identifier names one language for all that it is given, so a paragraph that mixes two is asked about in parts.
PART_CHARACTERS = 200
MOST_FOREIGN_SHARE = 0.3
FEWEST_BYTES = 30
SURE = 0.9
# A part with enough of the words below needs no identifier, which is slow, and is misled by the names in a title.
ENOUGH_ENGLISH_WORDS = 3
BYTES_FOR_EACH_ENGLISH_WORD = 60
_ENGLISH_WORDS = frozenset(
    """about after and any are because been before but by can could did does each from had has have his how if into it
    its just more my not of or our out she should some such than that the their them then there these they this through
    to up were what when where which while who with without would you your""".split()  # noqa: SIM905
)

_identifier = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=1000)
_identifying = threading.Lock()


def is_foreign(text: str) -> bool:
    count = max(1, round(len(text) / PART_CHARACTERS))
    parts = (text[len(text) * number // count : len(text) * (number + 1) // count] for number in range(count))
    return sum(map(_is_foreign_part, parts)) > MOST_FOREIGN_SHARE * count


def _is_foreign_part(part: str) -> bool:
    encoded = part.encode(errors="ignore")
    enough = min(ENOUGH_ENGLISH_WORDS, 1 + len(encoded) // BYTES_FOR_EACH_ENGLISH_WORD)
    if len(encoded) < FEWEST_BYTES or len(_ENGLISH_WORDS.intersection(part.lower().split())) >= enough:
        return False
    with _identifying:
        found = _identifier.FindLanguage(encoded)
    return bool(found.language != "en" and found.probability >= SURE)
