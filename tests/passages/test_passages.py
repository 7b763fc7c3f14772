import itertools
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.passages.splitting import PassageRules, cut_document, split_passages
from ghostlight.readers.document import Block, Document, Range
from tests.samples import GENERATED, HUMAN

SHORT = [
    "We left the house before the sun was up, and walked down to the harbour with our bags in the rain.",
    "The boat was late, so we sat on the wall and ate the bread that was meant for our lunch.",
    "By the time it came, the two children had gone to sleep and had to be carried on board.",
]
GERMAN = (
    "Am frühen Morgen gingen wir zum Hafen hinunter, wo das Schiff schon auf uns wartete. Die Kinder schliefen noch, "
    "und der Regen hörte erst gegen Mittag auf. Später saßen wir an Deck, tranken heißen Tee und sahen zu, wie die "
    "Küste langsam hinter uns verschwand, bis nur noch Wasser zu sehen war."
)


def split(*paragraphs, kind="page"):
    return split_passages(Document([Block("text", "\n\n".join(paragraphs))], kind))


def test_short_neighbours_are_joined_across_a_heading():
    (passage,) = split(SHORT[0], "## The boat", *SHORT[1:])
    assert (passage.text, passage.reason, len(passage.ranges)) == (" ".join(SHORT), None, 3)


def test_a_full_paragraph_absorbs_no_neighbour_on_a_page_but_does_in_a_mail():
    assert [len(passage.ranges) for passage in split(GENERATED[0], SHORT[0])] == [1, 1]
    assert [len(passage.ranges) for passage in split(GENERATED[0], SHORT[0], kind="mail")] == [2]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SHORT[0], "too_short"),
        (GERMAN, "language"),
        ("这是一个用中文写成的段落，它讲的是我们早上去港口坐船的事情。" * 5, "language"),
        ("for (int i = 0; i < n; i++) { total = total + values[i]; }\n" * 8, "not_prose"),
        (
            "| name | size | date |\n" + "".join(f"| file{n} | {n * 37} | 2020-01-{n:02} |\n" for n in range(20)),
            "not_prose",
        ),
        ("\n".join(f"- [Chapter {n} notes](https://example.org/{n})" for n in range(30)), "not_prose"),
        ("This is the same sentence once again. " * 15, "not_prose"),
    ],
)
def test_what_cannot_be_judged_says_why(text, reason):
    assert {passage.reason for passage in split(text)} == {reason}


def test_ordinary_prose_is_never_declined():
    assert {passage.reason for passage in split(*HUMAN, *GENERATED)} == {None}


def test_a_long_paragraph_is_cut_at_sentence_ends_however_it_is_wrapped():
    text = " ".join(GENERATED)
    windows = split(text)
    assert len(windows) > 3
    assert all(window.text.endswith(".") and 100 < window.words < 260 for window in windows)
    assert [window.text for window in split(textwrap.fill(text, 61))] == [window.text for window in windows]


def test_offsets_point_into_the_original():
    first, second = (f"**{text}**".replace(" ", "\u00a0") for text in GENERATED[:2])
    text = f"🙂\r\n\r\n  {first}\r\n \r\n{second}  "
    judged = [passage for passage in split(text) if not passage.reason]
    assert [text[part.start : part.end] for passage in judged for part in passage.ranges] == [first, second]


RULES = PassageRules(standalone_words=25)
THIRTY = [" ".join(text.split()[:30]) + "." for text in GENERATED[:2]]


def cut(blocks, selection=None, **fields):
    numbered = [Block(str(number), *block) for number, block in enumerate(blocks)]
    return cut_document(Document(numbered, **fields), selection, RULES)


def test_nothing_is_joined_across_voices_and_a_short_voice_leans_on_no_other():
    blocks = [(GENERATED[0],), (THIRTY[0], None, "a"), (SHORT[0], None, "b"), (SHORT[1], None, "c"), (SHORT[2],)]
    assert [(passage.voice, len(passage.ranges), passage.reason) for passage in cut(blocks).passages] == [
        ("", 1, None),
        ("a", 1, None),
        ("b", 1, "too_short"),
        ("c", 1, "too_short"),
        ("", 1, None),
    ]


@pytest.mark.parametrize("kind", ["page", "mail"])
def test_a_selection_is_cut_paragraph_by_paragraph_whoever_wrote_it(kind):
    blocks = [(THIRTY[0],), (THIRTY[1],), (GENERATED[2], "quote", "attached")]
    selection = [Range(str(number), 0, len(block[0])) for number, block in enumerate(blocks)]
    selected = cut(blocks, selection, kind=kind, left_out={"hidden": 3})
    assert ([passage.ranges for passage in selected.passages], selected.left_out) == (
        [[part] for part in selection],
        {},
    )


def test_every_word_left_out_is_counted_under_its_cause():
    blocks = [(SHORT[0],), ("The boat", "heading"), ("make all", "code"), (GERMAN,), (SHORT[1],), ("Yes.", None, "a")]
    assert cut(blocks, left_out={"hidden": 3}).left_out == {
        "hidden": 3,
        "too_short": 3,
        "code": 2,
        "language": len(GERMAN.split()),
    }
    mail = [(f"{GENERATED[0]}\n\nRegards,\nSam\n\n> Is it\n> late?",), ("A text file.", None, "attached")]
    assert cut(mail, kind="mail").left_out == {"signature": 2, "quoted": 6}


BLOCKS = st.tuples(
    st.sampled_from([*SHORT, *THIRTY, GERMAN, GENERATED[2], "Thanks,", "Sam Sample", "x = {y}; z = {w};"]),
    st.sampled_from([None, None, None, "quote", "signature", "code", "heading"]),
    st.sampled_from(["", "", "a", "b"]),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(BLOCKS, max_size=10), st.sampled_from(["page", "mail"]))
def test_each_word_is_either_judged_or_counted(blocks, kind):
    result = cut(blocks, kind=kind)
    judged = [passage for passage in result.passages if not passage.reason]
    assert sum(passage.words for passage in judged) + sum(result.left_out.values()) == sum(
        len(text.split()) for text, _, _ in blocks
    )
    assert all(blocks[int(part.block)][2] == passage.voice for passage in judged for part in passage.ranges)


@pytest.mark.parametrize("limit", ["MAX_PARAGRAPHS", "MAX_DOCUMENT_LINES", "MAX_MAIL_BODY_LINES"])
def test_too_many_paragraphs_or_lines_are_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="too large"):
        split(*SHORT, kind="mail")


def test_bad_requests_are_named():
    with pytest.raises(InputError, match="same id"):
        split_passages(Document([Block("a", "x"), Block("a", "y")]))
    with pytest.raises(InputError, match="outside"):
        split_passages(Document([Block("a", "x")]), [Range("a", 0, 2)])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*SHORT, *GENERATED[:2], "\n\n", "\n", "\r", "- ", "```", "# "]) | st.text(max_size=9)))
def test_ranges_are_ordered_and_never_overlap(pieces):
    text = "".join(pieces)
    parts = [part for passage in split(text) for part in passage.ranges]
    assert all(0 <= part.start < part.end <= len(text) for part in parts)
    assert all(before.end <= after.start for before, after in itertools.pairwise(parts))
