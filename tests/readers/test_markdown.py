import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.passages.normalise import normalise
from ghostlight.passages.splitting import DEFAULT_RULES, cut_document
from ghostlight.readers.document import Range
from ghostlight.readers.markdown import markdown_document, render
from tests.samples import GENERATED, HUMAN

SHOWN, OTHER = GENERATED[0], HUMAN[0]


def cut(source, selection=None):
    return cut_document(markdown_document(source), selection, DEFAULT_RULES)


def judged(source, selection=None):
    return [passage for passage in cut(source, selection).passages if not passage.reason]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("above", "cause"),
    [
        (f"---\ntitle: Notes\nsummary: >\n  {OTHER}\n---", "hidden"),
        (f'+++\nsummary = "{OTHER}"\n+++', "hidden"),
        (f"<!--\n\n{OTHER}\n\n-->", "hidden"),
        (f"<div><!-- old\n\n{OTHER}\n\n--></div>", "hidden"),
        (f"<script>\n{OTHER}\n</script>", "hidden"),
        (f"~~~text\n{OTHER}\n\n```\n~~~", "code"),
        (f"- ````\n  {OTHER}\n  ````", "code"),
        (f"> ```\n> {OTHER}", "code"),
        ("    total = first + second\n" * 20, "code"),
        (f"{OTHER}\n===", "not_prose"),
    ],
    ids=range(10),
)
def test_what_is_not_shown_as_prose_is_counted_and_not_judged(above, cause, line_end):
    source = f"{above}\n\n{SHOWN}\n".replace("\n", line_end)
    [passage] = judged(source)
    assert (passage.text, [source[part.start : part.end] for part in passage.ranges]) == (normalise(SHOWN), [SHOWN])
    assert cut(source).left_out[cause] > 50


@pytest.mark.parametrize(
    "marked_up",
    [
        '<a href="https://example.org/?a=1&b=2"\n  title="x">the</a>',
        "<kbd>the</kbd>",
        "[the][a label]",
        "![a picture](a.png)the",
        "t&#104;e",
        "the<br/>",
        "the<!-- or not -->",
    ],
)
def test_inline_markup_changes_nothing(marked_up):
    assert [passage.text for passage in judged(SHOWN.replace(" the ", f" {marked_up} "))] == [normalise(SHOWN)]


def test_a_comment_inside_a_paragraph_lies_in_no_range():
    source = SHOWN.replace(". ", f". <!-- {OTHER} --> ", 1)
    assert " ".join(source[part.start : part.end] for part in judged(source)[0].ranges) == SHOWN


def test_markup_that_is_written_about_stays():
    assert judged(f"{SHOWN} Both `<b>` and <!-- stay.")[0].text.endswith("<b> and <!—stay.")


@pytest.mark.parametrize("form", ["---\n\n{}\n\n---", "!!! note\n\n    {}", "<details><p>{}</p></details>", "1. {}"])
def test_prose_in_other_shapes_is_judged(form):
    assert [passage.text for passage in judged(form.format(SHOWN))] == [normalise(SHOWN)]


def test_a_block_quote_is_another_voice():
    assert [bool(passage.voice) for passage in judged(f"{OTHER}\n\n> {SHOWN}\n\n{HUMAN[1]}")] == [False, True, False]


def test_a_selection_is_cut_by_the_same_parts():
    source = f"{OTHER}\n\n```\ncode\n```\n\n{SHOWN}"
    assert [passage.text for passage in judged(source, [Range("0", len(OTHER), len(source))])] == [normalise(SHOWN)]


def test_too_many_lines_and_slow_parsing_are_refused(monkeypatch):
    with pytest.raises(InputError, match="lines"):
        markdown_document("- a\n" * (limits.MAX_MARKDOWN_LINES + 1))
    monkeypatch.setattr(limits, "PARSING_SECONDS", 0.05)
    with pytest.raises(InputError, match="tangled"):
        render("> ```\nb\n" * 40_000)


PIECES = st.sampled_from(
    [*"\n\n\r\0> `<&", "\n\n", "---\n", "a: b\n", "```", "- ", "    ", "<!--", "-->", "<p>", "&amp;", SHOWN]
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(PIECES | st.text(max_size=3), max_size=16).map("".join))
def test_offsets_stay_those_of_the_file(source):
    assert len(render(source).text) == len(source)
    edges = [edge for passage in cut(source).passages for part in passage.ranges for edge in (part.start, part.end)]
    assert [0, *edges, len(source)] == sorted([0, *edges, len(source)])
