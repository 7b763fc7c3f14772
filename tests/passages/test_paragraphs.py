"""However a text was saved, its passages are the writer's paragraphs."""

import re
import textwrap

import pytest

from ghostlight.passages.normalise import normalise
from ghostlight.passages.paragraphs import find_paragraphs
from tests.samples import GENERATED, HUMAN

TEXTS = [HUMAN[2], GENERATED[0], GENERATED[1], HUMAN[0]]


def paragraphs_of(text):
    return [normalise(text[start:end]) for start, end in find_paragraphs(text, 0, len(text))]


def filled(width, **options):
    return [textwrap.fill(text, width, break_on_hyphens=False, **options) for text in TEXTS]


SAVED = {
    "a paragraph a line": "\n".join(TEXTS),
    "a paragraph a line, by Word": "\r\n".join(f"\t{text} " for text in TEXTS),
    "classic Mac": "\r".join(TEXTS),
    "wrapped narrowly": "\n\n".join(filled(30)),
    "wrapped widely": "\n\n".join(filled(200)),
    "only indents": "\n".join(filled(70, initial_indent="    ")),
    "CR CR LF": "\n\n".join(filled(70)).replace("\n", "\r\r\n"),
    "double-spaced": "\n\n".join(filled(45)).replace("\n", "\n\n"),
    "double-spaced with CR LF": "\n\n".join(filled(80)).replace("\n", "\r\n\r\n"),
    "a sentence a line": "\n\n".join(re.sub(r"(?<=[a-z]{3}\.) ", "\n", text) for text in GENERATED[:2]),
    "scene breaks": "\n~~~\n".join(filled(70)),
    "rules": "\n\n* * *\n\n".join(TEXTS),
    "stray fences": "\n```\n".join(TEXTS),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_writers_paragraphs_come_back(way):
    assert paragraphs_of(SAVED[way]) == list(map(normalise, GENERATED[:2] if way == "a sentence a line" else TEXTS))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_short_last_line_ends_a_wrapped_paragraph(gap):
    first = ["We left the house before the sun was up, and walked down", "to the harbour in the rain."]
    second = ["The boat was late, so we sat on the wall and ate bread.", "It was meant for our lunch, but none of the"]
    lines = [
        *first,
        second[0],
        f"{second[1]} children",
        "could wait so long, and they were asleep by the time the",
        "boat came.",
    ]
    assert paragraphs_of(gap.join(lines)) == [" ".join(lines[:2]), " ".join(lines[2:])]


def test_a_title_above_an_unwrapped_paragraph_is_not_part_of_it():
    assert paragraphs_of(f"The Harbour\n{GENERATED[0]}") == ["The Harbour", normalise(GENERATED[0])]


def test_a_reply_right_below_a_quote_is_another_paragraph():
    assert paragraphs_of("> Is it late?\n> We are cold.\nNot very.") == ["Is it late? We are cold.", "Not very."]


def test_short_paragraphs_are_not_taken_for_double_spacing():
    lines = [
        "Dear Ann, and all at home,",
        "we are well and the boat is in.",
        "Write soon.",
        "Yours, as always and ever",
    ]
    assert paragraphs_of("\n\n".join(lines)) == lines
