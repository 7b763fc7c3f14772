from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.html import html_blocks
from ghostlight.readers.markup import decode_html, parse_html


def texts(markup, kind="page"):
    return [block.text for block in html_blocks(markup, kind)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>One <b>bo</b>ld\n  <a href=x> word</a> &amp; <code>x</code>.", ["One bold word & x."]),
        ("<div>before<p>inside</p>after</div>", ["before", "inside", "after"]),
        ("one <br> two<br>\n<br>three<br>&nbsp;<br>four", ["one\ntwo", "three", "four"]),
        ("<ul><li>a<li>b</ul><table><td>c<td>d</table>", ["a", "b", "c", "d"]),
        ("<p>a<!-- note -->b", ["ab"]),
        ('<div style="white-space: pre-wrap">a\n\nb</div>', ["a", "b"]),
        ("<frameset></frameset>", []),
    ],
)
def test_blocks(markup, expected):
    assert texts(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<script>no</script><style>no</style><noscript>no</noscript><template>no</template>",
        "<nav>no</nav><div role=navigation>no</div>",
        "<textarea>no</textarea><select><option>no</select><button>no</button>",
        "<div contenteditable>no</div>",
        "<p hidden>no</p><dialog>no</dialog>",
        '<p style="color: red; DISPLAY : none !important">no</p>',
        '<p style="visibility:hidden">no</p><p style="opacity:0.0">no</p><p style="font-size:0"><b>no</b></p>',
        "<style>/* a */ @import url(a); p.a, #b { display: none }</style><p class='z a'>no<p id=b>no",
    ],
)
def test_what_a_reader_does_not_read_is_skipped(markup):
    assert texts(f"<title>no</title><p>yes</p>{markup}") == ["yes"]


@pytest.mark.parametrize(
    "markup",
    [
        "<form><main aria-hidden=true>yes",
        "<p contenteditable=false>yes",
        '<body style="display:none">yes',
        '<div style="font-size:0px"><p style="font-size:14px">yes',
        '<p style="opacity:0.9; height:0">yes',
        "<style>@media print { .a { display: none } }</style><p class=a>yes",
        "<style>.a { display: none } .a.open { display: block }</style><p class='a open'>yes",
    ],
)
def test_what_only_seems_hidden_is_read(markup):
    assert texts(markup) == ["yes"]


def test_hints_depend_on_the_kind():
    markup = "<h2>title</h2><pre>a\n\n  b</pre><blockquote><h2>quoted</h2></blockquote>"
    assert [(block.text, block.hint) for block in html_blocks(markup)] == [
        ("title", "heading"),
        ("a\n\n  b", "code"),
        ("quoted", "heading"),
    ]
    assert [block.hint for block in html_blocks(markup, "mail")] == ["heading", None, None, "quote"]


@pytest.mark.parametrize(
    ("start", "codec"), [("", "utf-8"), ("\ufeff", "utf-16-be"), ("<meta charset=latin1>", "cp1252")]
)
def test_bytes_are_decoded_as_a_browser_would(start, codec):
    assert texts(decode_html(f"{start}<p>“café”".encode(codec))) == ["“café”"]


def test_nesting_is_read_up_to_the_limit_and_refused_past_it():
    assert texts("<div>" * limits.MAX_HTML_DEPTH + "deep") == ["deep"]
    for markup in ("<DIV>" * 100_000, "<div></span>" * 100_000, "<ul><li>" * 100_000):
        with pytest.raises(InputError, match="nested"):
            html_blocks(markup)


def test_unclosed_formatting_does_not_multiply_the_tree():
    tree = parse_html("".join(f"<p><b id={number}>a" for number in range(1_000)), "page")
    assert len(tree.css("[id]")) == 1_000


def test_a_long_flat_page_is_not_taken_for_a_deep_one():
    assert len(texts('<p>a<br><svg><path d=""/></svg><div><img></div>' * 6_000)) == 6_000


TAGS = st.sampled_from(["<p>", "</p>", "<div>", "</div>", "<b>", "</b>", "<br>", "<li>", "<pre>", "</pre>", "<h1>"])
WORDS = st.text("ab<&😀 \n", max_size=6)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(TAGS, WORDS), max_size=30), st.sampled_from(["page", "mail"]))
def test_visible_text_is_neither_lost_nor_repeated(parts, kind):
    found = texts("".join(tag + escape(words) for tag, words in parts), kind)
    assert "".join("".join(found).split()) == "".join("".join(words for _, words in parts).split())
    assert all(text == text.strip() != "" for text in found)
