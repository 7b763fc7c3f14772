import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.passages.splitting import PassageRules, split_passages
from ghostlight.readers.html import html_document
from tests.browser.harness import paragraphs
from tests.samples import GENERATED, HUMAN
from tests.threads import SITES, without_meaning

ARTICLE = paragraphs(*HUMAN[:3])
REPLIES = ["I tried that last year, and it did not work for me at all.", "Thanks, that helps."]
COMMENTS = [GENERATED[0], REPLIES[0], f"{GENERATED[1]}\n\n{GENERATED[2]}", HUMAN[4], REPLIES[1], GENERATED[3]]
POSTS = [
    "<article>{body}</article>",
    "<div><article><h3>Ann</h3>{body}</article></div>",
    "<div role=article>{body}</div>",
    "<li class='h-entry'>{body}</li>",
    "<div itemscope itemtype='http://schema.org/Review'>{body}</div>",
    "<div class=x{n}><div><a href=#{n}>Ann Lee</a></div>{body}</div>",
    "<div><span>@writer{n}</span>{body}</div>",
    "<div><b>writer_{n}</b>{body}</div>",
    "<section>{body}<p>Ann Lee, 3 March 2021</p></section>",
    "<div><div>Ann · {n}h</div>{body}</div>",
    "<x-post><div>Ann, a year ago</div>{body}</x-post>",
]
ARTICLES = [
    "<article>{0}{1}{2}</article>",
    "<h1>Title</h1><article><article>{0}{1}{2}</article></article><aside><article>Next: a story</article></aside>",
    "<article><h1>Title</h1>{0}{1}{2}</article><article>A teaser</article><article>Another</article>",
    "<section><h2>May 2020</h2>{0}</section><section><h2>June 2020</h2>{1}</section><section>{2}</section>",
    "<ol><li><b>First tip</b>{0}<li><b>Second tip</b>{1}<li><b>Third tip</b>{2}</ol>",
    "<div>{0}<a href=#>Top</a></div><div>{1}<a href=#>Top</a></div><div>{2}<a href=#>Top</a></div>",
    "<div class=author-ann><p>By <a rel=author>Ann</a></p>{0}{1}{2}<p>By <a rel=author>Ann</a></p></div>",
    "{photo}{0}{photo}{1}{photo}{2}",
]


def page_of_posts(post, texts):
    posts = (post.format(n=n, body=paragraphs(*text.split("\n\n"))) for n, text in enumerate(texts))
    return f"<main><h1>Posts</h1>{''.join(posts)}</main>"


def article_page(markup):
    photo = "<figure><figcaption>The harbour, 3 May 2020</figcaption></figure>"
    return markup.format(*map(paragraphs, HUMAN[:3]), photo=photo)


def voices_of(markup, texts):
    """For each text, the voices of the blocks that hold its paragraphs."""
    blocks = html_document(markup).blocks
    return [
        {next(block.voice for block in blocks if part[:40] in block.text) for part in text.split("\n\n")}
        for text in texts
    ]


def assert_apart(markup, texts):
    voices = voices_of(markup, texts)
    assert [len(voice) for voice in voices] == [1] * len(texts)
    assert len(set().union(*voices) - {""}) == len(texts)


@pytest.mark.parametrize("disguise", [str, without_meaning], ids=["as it is", "without meaning"])
@pytest.mark.parametrize("site", SITES)
def test_each_comment_is_a_voice_and_the_article_has_none(site, disguise):
    markup = disguise(f"<article><h1>Title</h1>{ARTICLE}</article><div>{SITES[site](COMMENTS)}</div>")
    assert_apart(markup, COMMENTS)
    assert voices_of(markup, HUMAN[:3]) == [{""}] * 3


@pytest.mark.parametrize("post", POSTS)
@pytest.mark.parametrize("count", [2, 6])
def test_a_page_of_posts_has_no_main_voice(post, count):
    assert_apart(page_of_posts(post, COMMENTS[:count]), COMMENTS[:count])


@pytest.mark.parametrize("markup", ARTICLES)
def test_one_writers_article_is_one_voice(markup):
    assert voices_of(article_page(markup), HUMAN[:3]) == [{""}] * 3


@pytest.mark.parametrize("other", ["<blockquote>{}</blockquote>", "<article>{}</article>", "<div class=comment>{}"])
def test_a_lone_quotation_or_comment_is_not_the_writers(other):
    markup = f"<div>{ARTICLE}{other.format(GENERATED[0])}</div>"
    assert [voice == {""} for voice in voices_of(markup, [HUMAN[0], GENERATED[0]])] == [True, False]


def test_a_mail_has_one_voice_however_it_is_marked_up():
    assert {block.voice for block in html_document(SITES["Discourse"](COMMENTS), "mail").blocks} == {""}


SHORT = st.sampled_from([*REPLIES, *(" ".join(text.split()[:words]) + "." for text in GENERATED for words in (15, 30))])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(list(SITES.values())), st.lists(SHORT, min_size=3, max_size=8), st.booleans())
def test_no_passage_holds_the_words_of_two_comments(site, texts, is_disguised):
    markup = site([f"{text} Signed{number}." for number, text in enumerate([GENERATED[0], HUMAN[0], *texts])])
    document = html_document(without_meaning(markup) if is_disguised else markup)
    passages = split_passages(document, rules=PassageRules(standalone_words=25))
    assert all(passage.text.count("Signed") <= 1 for passage in passages if not passage.reason)
