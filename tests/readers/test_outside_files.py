"""Real mail, replies and pages that others collected. They are not part of the repository."""

import re
from collections import Counter
from pathlib import Path

import pytest

from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import ReadOptions
from tests.mails import own_text

OUTSIDE = Path(__file__).parents[3] / "shared" / "outside"
pytestmark = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="there is no ../shared/outside beside the checkout")

# Words that stand only in the quoted parts of the replies.
QUOTED = re.compile(r"^>|wrote:|From:|Sent:|How are you|my quote|Hi there!$|Buongiorno|привет|Java sucks|Hi John|Etiam")


def read(pattern, kind="mail"):
    return [item for file in sorted(OUTSIDE.glob(pattern)) for item in read_input(str(file), ReadOptions(kind=kind))]


def test_every_message_gives_text_or_a_cause():
    items = read("eml/*")
    assert len(items) > 60
    assert all(not item.failed and (item.document.blocks or item.problem) for item in items)


def test_replies_lose_their_quotes_and_keep_their_own_words():
    items = [item for item in read("replies/*") if not item.id.endswith(".signature.txt")]
    kept = {Path(item.id).name: own_text(item.document.blocks) for item in items}
    assert len(kept) > 50
    assert [name for name, text in kept.items() if not text or QUOTED.search(text)] == []
    assert all(text.endswith("nec nibh.") for text in kept.values() if text.startswith("Fusce"))


def test_real_replies_lose_their_quotes():
    replies = [item for item in read("eml/*") if item.headers.subject.lower().startswith("re:")]
    assert len(replies) > 30
    assert [item.id for item in replies if re.search(r"wrote:|Sent:|From:| > ", own_text(item.document.blocks))] == []


def test_one_reply_from_many_mail_programs_gives_one_text():
    assert {own_text(item.document.blocks) for item in read("replies/talon-*.html")} == {"Hi. I am fine."}
    assert {own_text(item.document.blocks) for item in read("eml/talon-*")} == {"Hello", "Allo! Follow up MIME!"}


def test_pages_give_their_articles_words():
    def words(pattern):
        [item] = read(f"pages/{pattern}", "page")
        return Counter(re.findall(r"\w+", ExtractedText(item.document).text))

    names = [file.name for file in OUTSIDE.glob("pages/*.expected.html")]
    assert names
    for name in names:
        article = words(name)
        assert (article & words(name.replace(".expected", ""))).total() >= 0.95 * article.total(), name
