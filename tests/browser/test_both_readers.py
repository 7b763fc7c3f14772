"""The extension's reader and the command line's, on the same pages."""

import msgspec
import pytest

from ghostlight.passages.splitting import PassageRules, split_passages
from ghostlight.readers.document import Document
from ghostlight.readers.html import html_document
from ghostlight.readers.markup import decode_html
from tests.browser.harness import html_page, paragraphs
from tests.browser.real_pages import FOLDER
from tests.browser.test_finding_text import LAYOUTS
from tests.harness import wait_until
from tests.mails import wrapped
from tests.readers.test_voices import ARTICLE, ARTICLES, COMMENTS, POSTS, article_page, page_of_posts
from tests.samples import HUMAN
from tests.threads import SITES, without_meaning

THREADS = {
    name: f"<article><h1>Title</h1>{ARTICLE}</article><div>{site(COMMENTS)}</div>" for name, site in SITES.items()
}
PAGES = [
    *THREADS.values(),
    *map(without_meaning, THREADS.values()),
    *(page_of_posts(post, COMMENTS) for post in POSTS),
    *map(article_page, ARTICLES),
    *LAYOUTS.values(),
    f"<pre>{wrapped(HUMAN[0])}\nx = 1\n\n{wrapped(HUMAN[1])}</pre><pre><code>{HUMAN[2]}</code></pre>",
    f"<div role=button>{paragraphs(HUMAN[0])}</div><div role=tablist><b role=tab>One</b>{paragraphs(HUMAN[1])}</div>",
    f"<nav>{HUMAN[0]}</nav><p hidden>{HUMAN[1]}<p>{HUMAN[2]}<button>More</button><blockquote>{HUMAN[3]}</blockquote>",
]


def judged(document):
    passages = split_passages(document, rules=PassageRules(standalone_words=25))
    return [(passage.text, passage.voice) for passage in passages if not passage.reason]


def read_by_both(session, source):
    with session.recording() as checks:
        session.browser.open(session.pages.add(source))
        check = wait_until(checks, "the page to be read")[0]
    live = msgspec.convert(check["document"] | {"blocks": check["blocks"]}, Document)
    return judged(live), judged(html_document(decode_html(source)))


def test_both_find_the_same_passages_and_voices(session):
    # The rules are the same in each browser, and Firefox is slow to drive.
    for markup in PAGES[:: 1 if session.name == "chromium" else 6]:
        live, saved = read_by_both(session, html_page(markup).encode())
        assert live == saved != [], markup


@pytest.mark.skipif(not FOLDER.is_dir(), reason="there is no ../shared/outside beside the checkout")
@pytest.mark.parametrize("name", ["wordpress", "firefox-nightly-blog", "lwn-1", "ietf-1", "medium-1", "bbc-1"])
def test_they_agree_on_real_pages(session, name):
    """Only the browser knows what a style sheet hides, so it may read less."""
    if session.name != "chromium":
        pytest.skip("one browser is enough")
    live, saved = map(dict, read_by_both(session, (FOLDER / f"{name}.html").read_bytes()))
    session.browser.errors()  # The page's own, since its scripts are missing.
    shared = live.keys() & saved.keys()
    assert len(shared) >= 0.8 * max(len(live), len(saved))
    pairs = {(live[text], saved[text]) for text in shared}
    assert len(pairs) == len({voice for voice, _ in pairs}) == len({voice for _, voice in pairs})
    assert all(bool(one) == bool(other) for one, other in pairs)
