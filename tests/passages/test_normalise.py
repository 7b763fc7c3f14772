import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.passages.normalise import normalise

PLAIN = 'She said "it\'s a well-known place" - and, in 1984. Nobody else came; the owner was happy--or seemed so.'

DISGUISES = {
    "curly quotes": lambda text: text.replace(' "', " “").replace('"', "”").replace("'", "’"),
    "crlf wraps": lambda text: "\r\n".join(textwrap.wrap(text, 30)),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "zero-width spaces": lambda text: text.replace("e", "e\u200b"),
    "soft hyphens": lambda text: text.replace("o", "o\u00ad"),
    "byte order mark": lambda text: "\ufeff" + text,
    "cyrillic letters": lambda text: text.translate(str.maketrans("aeopcIN", "аеорсІΝ")),
    "other ignorable characters": lambda text: text.replace("a", "a\u034f").replace("n", "n\U000e0100\u180b"),
    "braille blanks for spaces": lambda text: text.replace(" ", "\u2800"),
    "fillers for spaces": lambda text: text.replace(" ", "\u3164"),
    "fillers in words": lambda text: text.replace("e", "\u3164e").replace("o", "\u115fo"),
    "latin look-alikes": lambda text: text.translate(str.maketrans("aiyo", "ɑıʏᴏ")),
    "coptic letters": lambda text: text.translate(str.maketrans("oc", "ⲟⲥ")),
    "broken words": lambda text: text.replace("Nobody", "No-\nbody").replace("happy", "hap-\r\n  py"),
    "broken at a soft hyphen": lambda text: text.replace("owner", "own\u00ad\ner"),
    "terminal colours": lambda text: f"\x1b[1;32m{text}\x1b[0m",
    "full-width letters": lambda text: text.replace("s", "ｓ"),
    "emphasis": lambda text: text.replace(" the ", " **the** ").replace(" and", " _and_").replace(" was", " `was`"),
    "link": lambda text: text.replace(" the ", " [the](https://example.org/a_(b)) "),
    "block quote": lambda text: "\n".join(f"> {line}" for line in textwrap.wrap(text, 40)),
    "list item": lambda text: f"- {text}",
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_a_disguise_changes_nothing(disguise):
    assert normalise(disguise(PLAIN)) == normalise(PLAIN)


@pytest.mark.parametrize("width", range(12, 80, 3))
def test_wrapping_at_any_width_changes_nothing(width):
    assert normalise(textwrap.fill(PLAIN, width)) == normalise(PLAIN)


@pytest.mark.parametrize(
    "text",
    [
        "Это русский текст, а не маскировка.",
        "The α and β subunits of snake_case_name.",
        "Yıldız met Søren, Nguyễn and Wałęsa at a café in Diyarbakır, for smørrebrød.",
        "A well-known pre-war map.",
    ],
)
def test_real_foreign_letters_and_identifiers_stay(text):
    assert normalise(text) == text


def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound():
    assert normalise("long-\nterm Kuber-\nnetes up-to-\ndate de-\nfault") == "long-term Kubernetes up-to-date default"


def test_a_tower_of_accents_is_cut_short():
    assert len(normalise("a" + "\u0301\u0316" * 50_000)) < 32


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_any_text_becomes_one_encodable_line(text):
    result = normalise(text)
    assert result.encode().decode() == " ".join(result.split())
