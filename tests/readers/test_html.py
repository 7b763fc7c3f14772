from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.html import html_document
from ghostlight.readers.markup import decode_html, parse_html

PROSE = "We left the house before the sun was up, and walked down to the harbour with our bags in the rain."


def texts(markup, kind="page"):
    return [block.text for block in html_document(markup, kind).blocks]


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
        "<script>no</script><style>no</style><template>no</template>",
        "<nav>no</nav><div role=navigation>no</div>",
        "<textarea>no</textarea><select><option>no</select><button>no</button>",
        "<div contenteditable>no</div>",
        "<p hidden>no</p><dialog>no</dialog>",
        '<p style="color: red; DISPLAY : none !important">no</p>',
        '<p style="visibility:hidden">no</p><p style="opacity:0.0">no</p><p style="font-size:0"><b>no</b></p>',
        "<div role=tablist><div role=tab>no</div></div><span role=button>no</span>",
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
        "<style>.hidden { display: none }</style><p class='hidden lg:flex'>yes",
        '<td style="font-size:0"><p id=restored>yes',
        '<div style="font-size:0"><font size=3>yes',
        '<p style="opacity:0; transform:translateY(9px)">yes',
        "<p hidden=until-found>yes",
        "<noscript><p>yes</p></noscript>",
        "<div role=tablist><div role=tabpanel>yes",
        "<my-card><template shadowrootmode=closed><nav>no</nav><p>yes</template></my-card>",
        '<head><title/><script src="a.js" /><style/></head><textarea/><iframe src="a"/><p>yes',
    ],
)
def test_what_only_seems_hidden_is_read(markup):
    assert texts(markup) == ["yes"]


def test_a_post_inside_a_button_is_read():
    assert texts(f"<div role=button>{PROSE}</div><button><p>{PROSE}</p></button>") == [PROSE, PROSE]


def test_hidden_words_are_counted():
    markup = "<p>yes<p hidden>one <b>two</b><script>no</script><p style='font-size:0'>three"
    assert html_document(markup).left_out == {"hidden": 3}


def test_hints_depend_on_the_kind():
    markup = f"<h2>a</h2><pre>b = 1\n\n{PROSE}</pre><pre><code>{PROSE}</code></pre><blockquote><h2>c</h2></blockquote>"
    assert [block.hint for block in html_document(markup).blocks] == ["heading", "code", None, "code", "heading"]
    assert [block.hint for block in html_document(markup, "mail").blocks] == ["heading", None, None, None, "quote"]


@pytest.mark.parametrize(
    ("start", "codec"),
    [
        ("", "utf-8"),
        ("", "cp1252"),
        ("\ufeff", "utf-16-be"),
        ("\ufeff<meta charset=latin1>", "utf-8"),
        ("<meta charset=latin1>", "cp1252"),
        ("<meta charset=unicode>", "utf-8"),
        ("<meta charset=none><meta charset=macintosh>", "mac-roman"),
        ('<?xml version="1.0" encoding="macintosh"?>', "mac-roman"),
        ("<!-- <meta charset=koi8-r> -->", "utf-8"),
        ("<script>'<meta charset=koi8-r>'</script><meta charset=utf-8>", "utf-8"),
    ],
)
def test_bytes_are_decoded_as_a_browser_would(start, codec):
    text = f"“Café” {PROSE}"
    assert texts(decode_html(f"{start}<p>{text}".encode(codec))) == [text]


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 5_000,
        "<p><font size=2></p>" * 5_100,
        f"<svg>{'<g/>' * 5_100}</svg>",
        f"<script>{'i<n;' * 5_100}</script>",
        f"<select>{'<option selected>x' * 30_000}</select>",
    ],
    ids=["deep", "unclosed fonts", "shapes", "script", "options"],
)
def test_odd_markup_that_parses_quickly_is_read(markup):
    assert texts(f"{markup}<p>yes") == ["yes"]


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<p>x" * 600_000, "tags"),
        ("<div><!--</div>-->" * 90_000, "nested"),
        ("<p " + " ".join(f"a{number}" for number in range(300_000)) + ">", "tangled"),
    ],
    ids=["many", "deep", "attributes"],
)
def test_markup_that_would_take_long_is_refused(markup, cause, monkeypatch):
    monkeypatch.setattr(limits, "PARSING_SECONDS", 0.3)
    with pytest.raises(InputError, match=cause):
        html_document(markup)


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
